#include "overrides.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "outfile.h"

static const field settings[] = {FIELD_GRADE, FIELD_COMMENT, FIELD_EXTENSION, FIELD_SUBMITTED};
enum { SETTINGS = sizeof settings / sizeof *settings };

const char *overrides_path(const char *folder) { return textf("%s/overrides.csv", folder); }

void start_overrides(const char *folder) {
    if (exists(overrides_path(folder))) return;
    FILE *out = outfile_open(overrides_path(folder));
    put_byte_order_mark(out);
    put_csv_row(out, WORDS("Student", "Lab", "Points", "Comment", "Extension", "Submitted"));
    outfile_close(out);
}

/* Each of these returns what is wrong with the cell, or NULL. */
static const char *read_points(const char *cell, const rubric *rules, override *into) {
    size_t length = strlen(cell);
    into->is_excused = strcasecmp(cell, "EX") == 0 || strcasecmp(cell, "excused") == 0;
    into->is_accepted = strcasecmp(cell, "ok") == 0;
    into->points = cell[length - 1] == '%'
                       ? number_in(trimmed(cell, length - 1)) * full_points(rules) / 100
                       : number_in(cell);
    if (into->is_excused || into->is_accepted) return NULL;
    if (into->points >= 0 && into->points <= 2 * full_points(rules)) return NULL;
    return textf("Points takes a number out of %g, a percent, EX or ok", full_points(rules));
}

static const char *read_time(const char *cell, const rubric *rules, int64_t *into) {
    moment time = {0};
    const char *why = read_moment(cell, rules->due.zone, &time);
    *into = time.seconds;
    return why ? textf("%s. Write a time like 2027-03-15 23:59", why) : NULL;
}

/* An extension never brings a due time forward, and one for all labs gives none to a lab without.
 */
static const char *read_extension(const char *cell, const rubric *rules, bool is_for_all,
                                  override *into) {
    if (is_for_all && !rules->due.seconds) return NULL;
    double seconds = read_duration(cell);
    int64_t due;
    if (isnan(seconds)) {
        const char *why = read_time(cell, rules, &due);
        if (why) return textf("%s, or a length like 3 days", why);
    } else {
        if (!rules->due.seconds) return "the rubric gives that lab no due time";
        int days = strcasestr(cell, "day") ? (int)(seconds / DAY) : 0;
        due = days_after(rules->due, days) + (int64_t)seconds - (int64_t)days * DAY;
    }
    if (due >= rules->due.seconds) into->due = due;
    else if (!is_for_all)
        notice("the extension to %s in overrides.csv ends before its lab is due, and is ignored.",
               format_excerpt(cell).text);
    return NULL;
}

static const char *read_cell(field which, const char *cell, const rubric *rules, bool is_for_all,
                             override *into) {
    if (which == FIELD_GRADE) return read_points(cell, rules, into);
    if (which == FIELD_EXTENSION) return read_extension(cell, rules, is_for_all, into);
    if (which == FIELD_SUBMITTED) return read_time(cell, rules, &into->submitted);
    into->comment = cell;
    return NULL;
}

/* A misspelt title must not hide the grades under it. */
static table_columns read_titles(table *from) {
    table_columns columns = find_columns(from, &(lab_flags){0});
    if (!has_column(&columns, FIELD_NAME)) columns.of[FIELD_NAME] = columns.of[FIELD_HANDLE];
    if (!has_column(&columns, FIELD_NAME) || !has_column(&columns, FIELD_LAB))
        die(EXIT_BAD_INPUT, "%s must begin with the titles Student, Lab, Points and Comment.",
            from->path);
    for (int i = 0; i < (int)from->rows->cells.count; i++) {
        bool is_read = i == columns.of[FIELD_NAME] || i == columns.of[FIELD_LAB];
        for (int k = 0; k < SETTINGS; k++) is_read |= i == columns.of[settings[k]];
        if (!is_read && *cell_at(from->rows, i))
            notice("%s: the column '%s' is not read.", from->path,
                   format_excerpt(cell_at(from->rows, i)).text);
    }
    return columns;
}

static size_t student_of(const course *class, const char *place, const char *cell) {
    student_match match = match_anything(class, cell);
    if (!match.who)
        die(EXIT_BAD_INPUT, "%s: '%s' %s.", place, format_excerpt(cell).text,
            match.count ? textf("could be %s. Write the handle", list_handles(class, match))
                        : "is no student's handle, ID, address or name");
    return match.at[0];
}

static const char *lab_of(const char *place, const char *cell) {
    if (strcasecmp(cell, "all") == 0) return "all";
    for (const graded_lab *lab = graded_labs; lab < graded_labs + graded_lab_count; lab++)
        if (strcasecmp(cell, lab->name) == 0) return lab->name;
    die(EXIT_BAD_INPUT, "%s: '%s' is neither all nor a lab's name, such as %s.", place,
        format_excerpt(cell).text, graded_labs->name);
}

/* Applies the rows that have `wanted` under Lab. */
static void apply_rows(const table *from, const table_columns *columns, const char *wanted,
                       const course *class, const rubric *rules, override *all) {
    lookup seen = {0};
    for (const table_row *row = from->rows + 1; row < from->rows + from->count; row++) {
        const char *place = textf("%s:%ld", from->path, row->line);
        if (*cell_at(row, (int)from->rows->cells.count))
            die(EXIT_BAD_INPUT,
                "%s: this row has more cells than there are titles. A text with a '%c' needs "
                "quotes.",
                place, from->separator);
        size_t who = student_of(class, place, cell_at(row, columns->of[FIELD_NAME]));
        if (strcmp(lab_of(place, cell_at(row, columns->of[FIELD_LAB])), wanted) != 0) continue;
        for (int k = 0; k < SETTINGS; k++) {
            const char *cell = cell_at(row, columns->of[settings[k]]),
                       *key = textf("%zu %d", who, k);
            if (!*cell) continue;
            place_list earlier = lookup_find(&seen, key);
            lookup_add(&seen, key, (size_t)row->line);
            const char *why = earlier.count ? textf("line %zu has set that already", earlier.at[0])
                                            : read_cell(settings[k], cell, rules,
                                                        strcmp(wanted, "all") == 0, &all[who]);
            if (why) die(EXIT_BAD_INPUT, "%s: '%s': %s.", place, format_excerpt(cell).text, why);
        }
    }
}

override *read_overrides(const course *class, const graded_lab *lab, const rubric *rules,
                         const lab_flags *flags) {
    static table from; /* read once, so that its notices are given once */
    static table_columns columns;
    override *all = arena_keep(host_alloc(class->count + 1, sizeof *all));
    for (size_t i = 0; i < class->count; i++) all[i] = (override){NAN, .comment = ""};
    if (!exists(overrides_path(class->folder))) return all;
    if (!from.path)
        from = read_table(overrides_path(class->folder), flags), columns = read_titles(&from);
    apply_rows(&from, &columns, "all", class, rules, all);
    apply_rows(&from, &columns, lab->name, class, rules, all);
    return all;
}
