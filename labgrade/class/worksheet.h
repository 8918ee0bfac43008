/* Moodle's offline grading worksheet. It alone says whose an archive's participant number is. */
#pragma once

#include "course.h"

typedef struct {
    table rows;
    table_columns columns;
    const student **owners; /* for each row, or NULL */
    lookup participants;    /* from a number to its row */
} worksheet;

worksheet *read_worksheet(const char *path, const course *class, const lab_flags *flags);

/* The row of that participant, or 0. */
size_t participant_row(const worksheet *sheet, const char *number);

/* The grade that a row is out of, or else `otherwise`. */
double worksheet_maximum(const worksheet *sheet, size_t row, double otherwise);

bool is_row_late(const worksheet *sheet, size_t row);
