/* Rosters, worksheets and gradebooks, as learning platforms and spreadsheets save them. */
#pragma once

#include "../base.h"
#include "flags.h"

typedef struct {
    word_list cells;
    long line;
} table_row;

typedef struct {
    const char *path; /* fit for a message */
    char separator;
    table_row *rows; /* without blank ones */
    size_t count;
} table;

/* What a column can hold. The first STUDENT_FIELDS describe a student. */
typedef enum {
    FIELD_NAME,
    FIELD_FIRST,
    FIELD_LAST,
    FIELD_ID,
    FIELD_SIS_USER,
    FIELD_SIS_LOGIN,
    FIELD_SECTION,
    FIELD_ID_NUMBER,
    FIELD_INSTITUTION,
    FIELD_DEPARTMENT,
    FIELD_EMAIL,
    FIELD_CLASSROOM, /* GitHub Classroom's identifier */
    FIELD_GITHUB,
    STUDENT_FIELDS,
    FIELD_MIDDLE = STUDENT_FIELDS,
    FIELD_HANDLE,
    FIELD_PARTICIPANT,
    FIELD_STATUS,
    FIELD_SUBMITTED,
    FIELD_GRADE,
    FIELD_MAXIMUM,
    FIELD_COMMENT,
    FIELD_LAB,
    FIELD_EXTENSION,
    FIELDS
} field;

enum { NO_COLUMN = -1 };

typedef struct {
    int of[FIELDS];
} table_columns;

/* --column and --encoding. */
extern const flag_spec table_flags[];

/* As --column and course.json call it. */
const char *field_key(field which);

/* Finds the encoding and the separator. Dies on a broken file. */
table read_table(const char *path, const lab_flags *flags);

/* Takes out the first `count` rows, with a notice of each. */
void skip_heading(table *from, size_t count);

/* By their titles, in several languages, and by --column. Rows above the titles are a heading, and
 * are taken out of the table. */
table_columns find_columns(table *from, const lab_flags *flags);

static inline bool has_column(const table_columns *columns, field which) {
    return columns->of[which] != NO_COLUMN;
}

/* Without spaces at its ends. Empty if the row has no such column. */
const char *cell_at(const table_row *row, int column);

/* A number with a decimal point or comma, or NaN if `text` is anything else. */
double number_in(const char *text);

/* One row of CSV. A cell that a spreadsheet would take for a formula gets a ' before it. */
void put_csv_row(FILE *out, const char *const *cells);
void put_byte_order_mark(FILE *out);
