/* What can be said of A before any kernel runs: its condition and determinant, in double. */
#pragma once

#include "problem.h"

typedef struct {
    bool zero_pivot;
    double rcond;        /* 1 / (|A| |A^-1|), in the 1-norm */
    double scaled_rcond; /* the same once rows and columns are scaled by powers of two */
    double inverse_size; /* the largest element of A^-1, or if estimated, at least that */
    bool estimated;      /* for a large matrix, by LAPACK's estimator */
    int sign;
    double log10_determinant;
} matrix_condition;

matrix_condition find_condition(const inverse_problem *problem);

/* False, with the reason, if the matrix is singular to its working precision. */
bool require_invertible(const inverse_problem *problem, const matrix_condition *condition,
                        lab_error *error);

/* Always false. `reason` follows the words "singular to working precision: ". */
bool refuse_as_singular(const inverse_problem *problem, const char *reason, lab_error *error);

void describe_condition(const inverse_problem *problem, const matrix_condition *condition,
                        fact *result);
