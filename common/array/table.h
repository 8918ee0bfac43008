/* Collects a text file's rows of numbers, and settles at the end which of them are the array. */
#pragma once

#include "reader.h"
#include "text.h"

/* A line with words in it, above or below the rows. */
typedef struct {
    long line; /* 0 if there is none */
    short_text excerpt, first_word;
    size_t numbers, cells;
    bool has_label; /* a colon or an equals sign */
} text_line;

typedef struct {
    reader *r;
    size_t count, capacity; /* values stored */
    size_t rows, cols;      /* cols comes from the second row, as the first may be no data */
    size_t in_row;
    size_t first_cols;
    long first_line, second_line;
    double size[2];                                     /* the first row's leading values */
    bool first_whole;                                   /* the first row has only whole numbers */
    bool any_whole, any_fraction;                       /* how the later numbers are written */
    long point_line, comma_line;                        /* where each decimal mark was last seen */
    array_digits first_row_digits, first_column_digits; /* which count only if they are data */
    text_line above, below;                             /* the nearest */
} table;

bool table_add(table *t, const char *word);
bool table_end_row(table *t);

/* Whether an array of this size is what the caller expects. */
bool table_fits(const table *t, size_t rows, size_t cols);
bool table_finish(table *t);
