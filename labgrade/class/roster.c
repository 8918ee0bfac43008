/* A roster: a platform's export, or a list of names.
 *
 *     roster = heading* (titles row* | line*)
 *     line   = [list number] name [address]
 *
 * table.c cuts it into cells, and columns.c finds the titles. */

#include <string.h>

#include "course.h"
#include "names.h"

enum { MOST_HEADING_LINES = 3 };

static bool has(const course *roster, field which) { return has_column(&roster->columns, which); }

static _Noreturn void refuse(const course *roster, const table_row *row, const char *why) {
    die(EXIT_BAD_INPUT, "%s:%ld: %s", roster->source.path, row->line, why);
}

static platform platform_of(const course *roster) {
    if (has(roster, FIELD_GITHUB) && has(roster, FIELD_CLASSROOM)) return PLATFORM_GITHUB;
    if (has(roster, FIELD_ID) && (has(roster, FIELD_SECTION) || has(roster, FIELD_SIS_LOGIN)))
        return PLATFORM_CANVAS;
    bool has_identity = has(roster, FIELD_EMAIL) || has(roster, FIELD_ID_NUMBER);
    return has(roster, FIELD_PARTICIPANT) || (has(roster, FIELD_FIRST) && has_identity)
               ? PLATFORM_MOODLE
               : PLATFORM_PLAIN;
}

static const char *joined(const char *left, const char *joint, const char *right) {
    return textf("%s%s%s", left, *left && *right ? joint : "", right);
}

static const char *full_name(const char **fields, platform from) {
    const char *name = without_list_number(fields[FIELD_NAME]), *first = fields[FIELD_FIRST];
    /* The instructor wrote the identifier. The name is whatever the student has told GitHub. */
    if (from == PLATFORM_GITHUB)
        return !*name || strchr(fields[FIELD_CLASSROOM], ' ') ? fields[FIELD_CLASSROOM] : name;
    if (*name && (!*first || *fields[FIELD_LAST] || strstr(name, first))) return name;
    if (!*fields[FIELD_LAST]) fields[FIELD_LAST] = name; /* as in "Vorname;Name" */
    first = joined(first, " ", fields[FIELD_MIDDLE]);
    return from == PLATFORM_CANVAS ? joined(fields[FIELD_LAST], ", ", first)
                                   : joined(first, " ", fields[FIELD_LAST]);
}

static bool repeats_titles(const course *roster, const table_row *row) {
    const table_row *titles = roster->source.rows;
    for (int i = 0; i < (int)titles->cells.count; i++)
        if (strcmp(cell_at(row, i), cell_at(titles, i)) != 0) return false;
    return true;
}

static void add_row(course *roster, const table_row *row) {
    if (*cell_at(row, (int)roster->source.rows->cells.count))
        refuse(
            roster, row,
            textf("this row has more cells than there are titles. A name with a '%c' needs quotes.",
                  roster->source.separator));
    const char *fields[FIELDS];
    for (int i = 0; i < FIELDS; i++) fields[i] = cell_at(row, roster->columns.of[i]);
    const char *id = fields[FIELD_ID];
    bool is_canvas = roster->from == PLATFORM_CANVAS;
    /* The posting policy and "Points Possible" stand above the students. */
    if ((is_canvas && !*id && roster->count == 0) || repeats_titles(roster, row)) return;
    if (is_canvas && !*id) refuse(roster, row, "this row has no ID.");
    if (is_canvas && id[strspn(id, "0123456789")])
        refuse(roster, row,
               textf("the ID '%s' is not a whole number. Has a spreadsheet changed it?",
                     format_excerpt(id).text));
    if (!*(fields[FIELD_NAME] = full_name(fields, roster->from)))
        refuse(roster, row, "this row has no name.");
    if (roster->from != PLATFORM_GITHUB) fields[FIELD_CLASSROOM] = "";
    if (!*fields[FIELD_EMAIL]) fields[FIELD_EMAIL] = fields[FIELD_CLASSROOM];
    if (!strchr(fields[FIELD_EMAIL], '@')) fields[FIELD_EMAIL] = ""; /* as "-" or "n/a" */
    add_student(roster, fields)->row = row;
}

/* The cells of a list's line, as one text. Returns how many of them hold more than a number or an
 * address. */
static int read_line(const table *from, const table_row *row, const char **text,
                     const char **address) {
    int parts = 0;
    *text = *address = "";
    for (size_t i = 0; i < row->cells.count; i++) {
        const char *cell = cell_at(row, (int)i), *space = strrchr(cell, ' '),
                   *word = space ? space + 1 : cell;
        if (strchr(word + (*word != '\0'), '@') && strchr(word, '.')) {
            word += *word == '<' || *word == '(';
            *address = textf("%.*s", (int)strcspn(word, ">)"), word);
            cell = textf("%.*s", space ? (int)(space - cell) : 0, cell);
        }
        parts += *without_list_number(cell) && !(parts == 2 && is_patronymic(cell));
        if (parts < 4) *text = joined(*text, from->separator == ',' ? ", " : " ", cell);
    }
    return parts;
}

/* What can set a heading apart from the names under it. */
enum { LACKS_NUMBER = 1, HAS_DIGIT = 2, HAS_COLON = 4 };

static unsigned oddities(const table *from, const table_row *row) {
    const char *text, *address;
    read_line(from, row, &text, &address);
    const char *name = without_list_number(text);
    if (*address) return name == text ? LACKS_NUMBER : 0;
    return (name == text ? LACKS_NUMBER : 0) | (strpbrk(name, "0123456789") ? HAS_DIGIT : 0) |
           (strchr(name, ':') ? HAS_COLON : 0);
}

/* A heading's first and last line are odd in ways in which none of the lines under it is, and there
 * are at least two of those. */
static size_t heading_lines(const table *list) {
    unsigned first = oddities(list, list->rows), below = 0;
    for (size_t i = list->count; i-- > 0;) {
        unsigned own = oddities(list, &list->rows[i]);
        if (i < MOST_HEADING_LINES && i + 2 < list->count && (own & ~below) && (first & ~below))
            return i + 1;
        below |= own;
    }
    return 0;
}

static void add_line(course *roster, const table_row *row) {
    const char *fields[STUDENT_FIELDS] = {0}, *text;
    int parts = read_line(&roster->source, row, &text, &fields[FIELD_EMAIL]);
    if (parts > 3 || (parts == 3 && row == roster->source.rows))
        refuse(roster, row,
               "this is a table, but no title of a column of names is known.\n"
               "Name it, as in --column name=TITLE, or --column first=TITLE --column last=TITLE.");
    fields[FIELD_NAME] = parts                  ? without_list_number(text)
                         : *fields[FIELD_EMAIL] ? fields[FIELD_EMAIL]
                                                : text;
    add_student(roster, fields)->row = row;
}

/* A total under the names, or a second group's title among them. */
static void tell_of_odd_names(const course *roster) {
    size_t odd = 0;
    for (int is_telling = 0; is_telling < 2 && 2 * odd <= roster->count; is_telling++)
        for (const student *who = roster->students; who < roster->students + roster->count; who++) {
            if (*who->field[FIELD_EMAIL] || *who->field[FIELD_ID] || *who->field[FIELD_CLASSROOM] ||
                !strpbrk(who->field[FIELD_NAME], "0123456789:"))
                continue;
            if (!is_telling) odd++;
            else
                notice("%s:%ld: '%s' is taken for a student. If it is none, put a # before it.",
                       roster->source.path, who->row->line,
                       format_excerpt(who->field[FIELD_NAME]).text);
        }
}

static void drop_rounded_numbers(course *roster) {
    size_t dropped = 0;
    for (student *who = roster->students; who < roster->students + roster->count; who++)
        for (int i = FIELD_ID; i < STUDENT_FIELDS; i++) {
            if (!is_rounded(who->field[i])) continue;
            if (!dropped++)
                notice("%s:%ld: a spreadsheet has rounded an ID to %s, so such IDs are "
                       "ignored.\nExport the roster again, and do not save it from a spreadsheet.",
                       roster->source.path, who->row->line, format_excerpt(who->field[i]).text);
            who->field[i] = "";
        }
}

bool drop_row_numbers(course *from) {
    bool has_dropped = false;
    for (const field *f = (const field[]){FIELD_ID, FIELD_ID_NUMBER, FIELDS};
         *f != FIELDS && from->from == PLATFORM_PLAIN; f++) {
        size_t small = 0;
        for (size_t i = 0; i < from->count; i++)
            small += number_in(from->students[i].field[*f]) <= (double)from->count;
        for (size_t i = 0; i < from->count && small == from->count; i++)
            from->students[i].field[*f] = "", has_dropped = true;
    }
    return has_dropped;
}

/* Twins share an identity, or have none and share their name and ID number. */
static void refuse_twins(const course *roster) {
    lookup seen = {0};
    for (size_t i = 0; i < roster->count; i++) {
        const char *const *fields = roster->students[i].field;
        bool is_identified = *fields[FIELD_ID] || *fields[FIELD_EMAIL] || *fields[FIELD_CLASSROOM];
        const char *keys[] = {
            fields[FIELD_ID], fields[FIELD_EMAIL], fields[FIELD_CLASSROOM],
            is_identified ? "" : textf("%s\n%s", fields[FIELD_NAME], fields[FIELD_ID_NUMBER])};
        for (size_t k = 0; k < sizeof keys / sizeof *keys; k++) {
            const char *key = *keys[k] ? textf("%zu %s", k, keys[k]) : "";
            place_list earlier = lookup_find(&seen, key);
            if (earlier.count)
                refuse(roster, roster->students[i].row,
                       textf("this is the student of line %ld again%s",
                             roster->students[earlier.at[0]].row->line,
                             is_identified
                                 ? textf(": both have '%s'.", format_excerpt(keys[k]).text)
                                 : ". Two people of one name need an address each."));
            lookup_add(&seen, key, i);
        }
    }
}

course read_roster(const char *path, const lab_flags *flags) {
    course roster = {.source = read_table(path, flags)};
    table *from = &roster.source;
    roster.columns = find_columns(from, flags);
    bool has_titles = has(&roster, FIELD_NAME) || has(&roster, FIELD_LAST) ||
                      has(&roster, FIELD_FIRST) || has(&roster, FIELD_GITHUB);
    if (!has_titles && has(&roster, FIELD_ID) + has(&roster, FIELD_ID_NUMBER) +
                               has(&roster, FIELD_EMAIL) + has(&roster, FIELD_SECTION) >
                           1)
        refuse(&roster, from->rows,
               "no title of a column of names is known. Name it, as in --column name=TITLE.");
    if (has_titles) roster.from = platform_of(&roster);
    else skip_heading(from, heading_lines(from));
    for (const table_row *row = from->rows + has_titles; row < from->rows + from->count; row++)
        (has_titles && from->rows->cells.count > 1 ? add_row : add_line)(&roster, row);
    if (roster.count == 0) die(EXIT_BAD_INPUT, "%s lists no student.", from->path);
    drop_rounded_numbers(&roster);
    if (drop_row_numbers(&roster))
        notice("%s: the IDs are the rows' numbers, which pass from one student to another, so they "
               "are ignored.",
               from->path);
    index_course(&roster);
    for (const student *who = roster.students; who < roster.students + roster.count; who++)
        if (!*who->key)
            refuse(&roster, who->row,
                   textf("'%s' is not a name: it has no letter.",
                         format_excerpt(who->field[FIELD_NAME]).text));
    refuse_twins(&roster);
    tell_of_odd_names(&roster);
    return roster;
}
