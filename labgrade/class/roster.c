/* A roster: a Canvas or Moodle export, or a list of names. */
#include <string.h>

#include "course.h"

static bool has(const table_columns *columns, field which) {
    return columns->of[which] != NO_COLUMN;
}

static platform platform_of(const table_columns *columns) {
    if (has(columns, FIELD_ID) && (has(columns, FIELD_SECTION) || has(columns, FIELD_SIS_LOGIN)))
        return PLATFORM_CANVAS;
    bool has_identity = has(columns, FIELD_EMAIL) || has(columns, FIELD_ID_NUMBER);
    return has(columns, FIELD_PARTICIPANT) || (has(columns, FIELD_FIRST) && has_identity)
               ? PLATFORM_MOODLE
               : PLATFORM_PLAIN;
}

static void add_row(const table *from, const table_row *row, const table_columns *columns,
                    course *roster) {
    const char *fields[STUDENT_FIELDS];
    for (int i = 0; i < STUDENT_FIELDS; i++) fields[i] = cell_at(row, columns->of[i]);
    bool is_canvas = roster->from == PLATFORM_CANVAS;
    /* The posting policy and "Points Possible" stand above the students. */
    if (is_canvas && !*fields[FIELD_ID] && roster->count == 0) return;
    const char *first = fields[FIELD_FIRST], *last = fields[FIELD_LAST];
    if (!*fields[FIELD_NAME] || (*first && !*last && !strstr(fields[FIELD_NAME], first))) {
        if (!*last) last = fields[FIELD_LAST] = fields[FIELD_NAME]; /* as in "Vorname;Name" */
        fields[FIELD_NAME] = !*first || !*last ? textf("%s%s", first, last)
                             : is_canvas       ? textf("%s, %s", last, first)
                                               : textf("%s %s", first, last);
    }
    if (!*fields[FIELD_NAME] || (is_canvas && !*fields[FIELD_ID]))
        die(EXIT_BAD_INPUT, "%s:%ld: this row has no %s.", from->path, row->line,
            *fields[FIELD_NAME] ? "ID" : "name");
    if (is_canvas && fields[FIELD_ID][strspn(fields[FIELD_ID], "0123456789")])
        die(EXIT_BAD_INPUT,
            "%s:%ld: the ID '%s' is not a whole number. Has a spreadsheet changed it?", from->path,
            row->line, format_excerpt(fields[FIELD_ID]).text);
    add_student(roster, fields)->line = row->line;
}

/* A line of a plain list is a name, perhaps "Last, First", and perhaps an address. */
static void add_line(const table *from, const table_row *row, course *roster) {
    const char *fields[STUDENT_FIELDS] = {""};
    int parts = 0;
    for (size_t i = 0; i < row->cells.count; i++) {
        const char *cell = cell_at(row, (int)i), *space = strrchr(cell, ' '),
                   *word = space ? space + 1 : cell;
        if (strchr(word + (*word != '\0'), '@') && strchr(word, '.')) {
            word += *word == '<';
            fields[FIELD_EMAIL] = textf("%.*s", (int)strcspn(word, ">"), word);
            cell = textf("%.*s", space ? (int)(space - cell) : 0, cell);
        }
        if (*cell)
            fields[FIELD_NAME] = textf("%s%s%s", fields[FIELD_NAME],
                                       !parts++                 ? ""
                                       : from->separator == ',' ? ", "
                                                                : " ",
                                       cell);
    }
    if (parts > 3 || (parts == 3 && row == from->rows))
        die(EXIT_BAD_INPUT,
            "%s:%ld: this is a table, but no title of a column of names is known.\n"
            "Name it, as in --column name=TITLE, or --column first=TITLE --column last=TITLE.",
            from->path, row->line);
    if (!parts) fields[FIELD_NAME] = fields[FIELD_EMAIL];
    add_student(roster, fields)->line = row->line;
}

static void refuse_second(const table *from, const course *roster, size_t place, lookup *seen,
                          const char *key) {
    place_list earlier = lookup_find(seen, key);
    if (earlier.count)
        die(EXIT_BAD_INPUT,
            "%s:%ld: this is the student of line %ld again. Two people of one name need an "
            "address each.",
            from->path, roster->students[place].line, roster->students[earlier.at[0]].line);
    lookup_add(seen, key, place);
}

/* Twins share an ID or an address, or have neither and share their name and ID number. */
static void refuse_twins(const table *from, const course *roster) {
    lookup ids = {0}, addresses = {0}, others = {0};
    for (size_t i = 0; i < roster->count; i++) {
        const char *const *fields = roster->students[i].field;
        bool is_identified = *fields[FIELD_ID] || *fields[FIELD_EMAIL];
        const char *other =
            is_identified ? "" : textf("%s\n%s", fields[FIELD_NAME], fields[FIELD_ID_NUMBER]);
        refuse_second(from, roster, i, &ids, fields[FIELD_ID]);
        refuse_second(from, roster, i, &addresses, fields[FIELD_EMAIL]);
        refuse_second(from, roster, i, &others, other);
    }
}

course read_roster(const char *path, const lab_flags *flags) {
    table from = read_table(path, flags);
    table_columns columns = find_columns(&from, flags);
    bool has_titles =
        has(&columns, FIELD_NAME) || has(&columns, FIELD_LAST) || has(&columns, FIELD_FIRST);
    course roster = {.from = has_titles ? platform_of(&columns) : PLATFORM_PLAIN};
    for (const table_row *row = from.rows + has_titles; row < from.rows + from.count; row++) {
        bool is_table = has_titles && from.rows[0].cells.count > 1;
        if (is_table && *cell_at(row, (int)from.rows[0].cells.count))
            die(EXIT_BAD_INPUT,
                "%s:%ld: this row has more cells than there are titles. A name with a '%c' needs "
                "quotes.",
                from.path, row->line, from.separator);
        if (is_table) add_row(&from, row, &columns, &roster);
        else add_line(&from, row, &roster);
    }
    if (roster.count == 0) die(EXIT_BAD_INPUT, "%s lists no student.", from.path);
    for (const student *who = roster.students; who < roster.students + roster.count; who++)
        if (!*who->key)
            die(EXIT_BAD_INPUT, "%s:%ld: '%s' is not a name: it has no letter.", from.path,
                who->line, format_excerpt(who->field[FIELD_NAME]).text);
    refuse_twins(&from, &roster);
    index_course(&roster);
    return roster;
}
