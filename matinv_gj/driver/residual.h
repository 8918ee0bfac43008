/* The sizes of E = PQ - I, column by column. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* With `transposed`, E is (QP - I)', so that its columns are the rows of QP - I. */
typedef struct {
    const double *p, *q;
    size_t n;
    bool transposed;
} residual;

/* Sets sums[j] and peaks[j] to the 1-norm and the largest magnitude of column j. */
void measure_every_column(residual e, double *sums, double *peaks);

/* The same for the columns that look worst, leaving the rest 0. Random probes, which every element
 * takes part in, rank the columns by their size, and by their size over `weights`. */
void measure_worst_columns(residual e, const double *weights, double *sums, double *peaks);
