/* The files that a learning platform imports. An empty cell would erase a grade there, so a student
 * who has none has no row. */
#pragma once

#include "platform.h"

typedef struct {
    const char *title;
    double most;        /* NaN for a column of words */
    const char **cells; /* for each student; NULL for none */
} import_column;

/* --format, or else the course's own. Dies if the course lacks what that format needs. */
platform read_format(const course *class, const lab_flags *flags);

import_column grade_column(const grading *run, const exchange *with, platform format);

/* Writes the students for whom `is_wanted` is true, or all if it is NULL, unless one of their cells
 * is NULL. The files of both are in place after outfile_commit. */
void write_import(const char *path, const course *class, platform format,
                  const import_column *columns, size_t count, const bool *is_wanted);

/* `sheet` may be NULL. */
void write_gradebook(const grading *run, const exchange *with, platform format,
                     const worksheet *sheet);
