/* The files that a learning platform imports. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "grading.h"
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

/* Canvas would make an assignment of any further column. */
static void put_gradebook(FILE *out, const grading *run) {
    const identity_column *layout = layouts[run->format];
    const char *cells[8] = {0};
    int count = 0;
    for (; layout[count].title; count++) cells[count] = layout[count].title;
    cells[count] = run->rules.column;
    put_csv_row(out, cells);
    if (run->format == PLATFORM_CANVAS)
        put_csv_row(out, WORDS("    Points Possible", "", "", "", "",
                               format_points(full_points(&run->rules))));
    EACH_SUBMISSION(work, run) {
        for (int i = 0; i < count; i++) cells[i] = identity_of(work->who, layout[i].which);
        cells[count] = format_points(work->points);
        if (!work->who->has_left) put_csv_row(out, cells);
    }
}

/* Out of the worksheet's own maximum, where it has one. */
static const char *worksheet_grade(const grading *run, const table_row *row, double points) {
    char *most = textf("%s", cell_at(row, run->sheet->columns.of[FIELD_MAXIMUM])),
         *comma = strchr(most, ',');
    if (comma) *comma = '.';
    double maximum = strtod(most, NULL);
    char *grade = textf(
        "%s", format_points(maximum > 0 ? points * maximum / full_points(&run->rules) : points));
    if (comma && strchr(grade, '.')) *strchr(grade, '.') = ',';
    return grade;
}

static void put_worksheet(FILE *out, const grading *run) {
    const worksheet *sheet = run->sheet;
    size_t column = (size_t)sheet->columns.of[FIELD_GRADE];
    for (size_t i = 0; i < sheet->rows.count; i++) {
        const table_row *row = &sheet->rows.rows[i];
        word_list cells = {0};
        words_add_all(&cells, row->cells.words);
        while (cells.count <= column) words_add(&cells, "");
        const student *who = sheet->owners[i];
        const submission *work = who ? &run->submissions[who - run->class.students] : NULL;
        /* A grade without a file was given by hand. */
        if (work && !isnan(work->points) && (work->file || !*cell_at(row, (int)column)))
            cells.words[column] = worksheet_grade(run, row, work->points);
        if (i > 0 && !who)
            notice("%s:%ld: %s is not one student of the course, so that grade is left as it was.",
                   sheet->rows.path, row->line, cell_at(row, sheet->columns.of[FIELD_NAME]));
        put_csv_row(out, cells.words);
        free(cells.words);
    }
}

void write_gradebook(const grading *run) {
    for (int is_worksheet = 0; is_worksheet <= (run->sheet != NULL); is_worksheet++) {
        FILE *out =
            outfile_open(textf("%s/%s.csv", run->output, is_worksheet ? "worksheet" : "gradebook"));
        put_byte_order_mark(out);
        (is_worksheet ? put_worksheet : put_gradebook)(out, run);
        outfile_close(out);
    }
}
