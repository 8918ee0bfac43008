/* Splits a row into cells, as programs, spreadsheets, NumPy and MATLAB write them. */
#pragma once

#include "table.h"

#define BLANK " \t"
#define OPENING "[{"
#define CLOSING "]}"

typedef struct {
    reader *r;
    table table;
    int depth;               /* open brackets */
    long guessed_comma_line; /* where "1,5" alone on a line was taken for one number */
    int indent;              /* empty cells at the start of every row; -1 until known */

    /* Within the current line. */
    bool decimal_comma, by_space, by_mark;
    int marks, tabs; /* commas and semicolons since the last cell, and tabs */
    int row_tabs;    /* the tabs between its first two cells */
} cell_parser;

static inline bool among(char c, const char *set) {
    for (; *set; set++)
        if (*set == c) return true;
    return false;
}

/* Adds the numbers of a line, or of a piece of one, to the table. */
bool cells_read(cell_parser *p, char *text, bool starts_line, bool ends_line);
