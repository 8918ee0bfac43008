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
    STUDENT_FIELDS,
    FIELD_PARTICIPANT = STUDENT_FIELDS,
    FIELD_STATUS,
    FIELD_GRADE,
    FIELD_MAXIMUM,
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

/* By the first row's titles, in several languages, and by --column. */
table_columns find_columns(const table *from, const lab_flags *flags);

/* Without spaces at its ends. Empty if the row has no such column. */
const char *cell_at(const table_row *row, int column);

/* One row of CSV. A cell that a spreadsheet would take for a formula gets a ' before it. */
void put_csv_row(FILE *out, const char *const *cells);
void put_byte_order_mark(FILE *out);
