#include "gradebook.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "outfile.h"

typedef struct {
    const char *title;
    field which;
} identity_column;

static const identity_column layouts[][7] = {
    [PLATFORM_PLAIN] = {{"Name", FIELD_NAME}, {"Email address", FIELD_EMAIL}},
    [PLATFORM_CANVAS] = {{"Student", FIELD_NAME},
                         {"ID", FIELD_ID},
                         {"SIS User ID", FIELD_SIS_USER},
                         {"SIS Login ID", FIELD_SIS_LOGIN},
                         {"Section", FIELD_SECTION}},
    [PLATFORM_MOODLE] = {{"First name", FIELD_FIRST},
                         {"Last name", FIELD_LAST},
                         {"ID number", FIELD_ID_NUMBER},
                         {"Institution", FIELD_INSTITUTION},
                         {"Department", FIELD_DEPARTMENT},
                         {"Email address", FIELD_EMAIL}},
    [PLATFORM_GITHUB] = {
        {"identifier", FIELD_CLASSROOM}, {"github_username", FIELD_GITHUB}, {"name", FIELD_NAME}}};

static const char *identity_of(const student *who, field which) {
    bool has_parts = *who->field[FIELD_FIRST] || *who->field[FIELD_LAST];
    return who->field[which == FIELD_LAST && !has_parts ? FIELD_NAME : which];
}

platform read_format(const course *class, const lab_flags *flags) {
    platform format = flag_choice(flags, "format", platform_names, (int)class->from);
    bool has_ids = false;
    for (size_t i = 0; i < class->count; i++)
        has_ids |= *class->students[i].field[FIELD_ID] != '\0';
    if (format == PLATFORM_CANVAS && !has_ids)
        die(EXIT_BAD_INPUT,
            "Canvas needs each student's ID. Run labgrade assign on its gradebook export first.");
    return format;
}

import_column grade_column(const grading *run, const exchange *with, platform format) {
    bool is_canvas = format == PLATFORM_CANVAS;
    import_column made = {is_canvas ? with->column.title : run->rules.column,
                          is_canvas ? with->column.most : full_points(&run->rules),
                          arena_keep(host_alloc(run->class.count + 1, sizeof(char *)))};
    EACH_SUBMISSION(work, run)
    made.cells[work - run->submissions] = exported_grade(run, work, format, made.most);
    return made;
}

static void put_row(FILE *out, word_list *cells) {
    put_csv_row(out, cells->words);
    free(cells->words);
    *cells = (word_list){0};
}

void write_import(const char *path, const course *class, platform format,
                  const import_column *columns, size_t count, const bool *is_wanted) {
    FILE *out = outfile_open(path);
    put_byte_order_mark(out);
    word_list cells = {0};
    for (const identity_column *at = layouts[format]; at->title; at++) words_add(&cells, at->title);
    for (size_t i = 0; i < count; i++) words_add(&cells, columns[i].title);
    put_row(out, &cells);
    if (format == PLATFORM_CANVAS) {
        words_add_all(&cells, WORDS("    Points Possible", "", "", "", ""));
        for (size_t i = 0; i < count; i++) words_add(&cells, format_points(columns[i].most));
        put_row(out, &cells);
    }
    for (size_t who = 0; who < class->count; who++) {
        bool is_whole = !is_wanted || is_wanted[who];
        for (size_t i = 0; i < count; i++) is_whole &= columns[i].cells[who] != NULL;
        if (!is_whole) continue;
        for (const identity_column *at = layouts[format]; at->title; at++)
            words_add(&cells, identity_of(&class->students[who], at->which));
        for (size_t i = 0; i < count; i++) words_add(&cells, columns[i].cells[who]);
        put_row(out, &cells);
    }
    outfile_close(out);
}

/* What Moodle has there already stays. */
static const char *with_comment(const char *cell, const char *comment) {
    return strstr(cell, comment) ? cell : textf("%s%s%s", cell, *cell ? "\n" : "", comment);
}

static void fill_row(const grading *run, const worksheet *sheet, size_t row, word_list *cells) {
    const int *of = sheet->columns.of;
    const submission *work = &run->submissions[sheet->owners[row] - run->class.students];
    const char *grade = exported_grade(run, work, PLATFORM_MOODLE,
                                       worksheet_maximum(sheet, row, full_points(&run->rules)));
    if (grade) {
        char *local = textf("%s", grade), *point = strchr(local, '.');
        if (point && strchr(cell_at(&sheet->rows.rows[row], of[FIELD_MAXIMUM]), ',')) *point = ',';
        cells->words[of[FIELD_GRADE]] = local;
    }
    if (of[FIELD_COMMENT] != NO_COLUMN)
        cells->words[of[FIELD_COMMENT]] =
            with_comment(cells->words[of[FIELD_COMMENT]], work->by_hand.comment);
}

static void write_worksheet(const grading *run, const worksheet *sheet) {
    FILE *out = outfile_open(textf("%s/worksheet.csv", run->output));
    put_byte_order_mark(out);
    for (size_t i = 0; i < sheet->rows.count; i++) {
        const table_row *row = &sheet->rows.rows[i];
        word_list cells = {0};
        words_add_all(&cells, row->cells.words);
        while (cells.count < sheet->rows.rows->cells.count) words_add(&cells, "");
        if (sheet->owners[i]) fill_row(run, sheet, i, &cells);
        else if (i > 0)
            notice("%s:%ld: %s is not one student of the course, so that grade is left as it was.",
                   sheet->rows.path, row->line, cell_at(row, sheet->columns.of[FIELD_NAME]));
        put_row(out, &cells);
    }
    outfile_close(out);
}

void write_gradebook(const grading *run, const exchange *with, platform format,
                     const worksheet *sheet) {
    import_column columns[2] = {
        grade_column(run, with, format),
        {"Feedback", NAN, arena_keep(host_alloc(run->class.count + 1, sizeof(char *)))}};
    bool has_comments = false;
    EACH_SUBMISSION(work, run) {
        const char *comment = work->by_hand.comment;
        has_comments |= *comment != '\0';
        columns[1].cells[work - run->submissions] = *comment ? comment : first_line(work->summary);
    }
    /* Canvas would make an assignment of any further column. */
    write_import(textf("%s/gradebook.csv", run->output), &run->class, format, columns,
                 has_comments && format != PLATFORM_CANVAS ? 2 : 1, NULL);
    if (sheet) write_worksheet(run, sheet);
}
