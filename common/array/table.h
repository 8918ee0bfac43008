/* Collects a text file's cells into rows, and works out at the end what the first row was. */
#pragma once

#include "reader.h"
#include "text.h"

typedef struct {
    reader *r;
    size_t count, capacity; /* values stored */
    size_t rows, cols;      /* cols comes from the second row, as the first may be a size */
    size_t in_row;
    size_t first_cols;
    long first_line, second_line;
    double size[2];              /* the first row's leading values */
    bool first_whole;            /* the first row has only whole numbers */
    bool any_fraction;           /* some later number is not written as a whole one */
    long point_line, comma_line; /* where each decimal mark was last seen */

    long title_line; /* the last one skipped */
    short_text title;
    bool title_has_numbers;

    /* A skipped title that may really be a row with a mistake in it. */
    long suspect_line;
    size_t suspect_cells;
    short_text suspect_word;
} table;

bool table_add(table *t, const char *word);
bool table_end_row(table *t);
bool table_finish(table *t);
