/* Comparing a result with the reference, element by element, and saying what went wrong. */
#pragma once

#include "array.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `error` and `tolerance` are those of the element that uses most of its tolerance. */
typedef struct {
    bool passed;
    double error, tolerance;
    char *mismatch; /* lines of text, or NULL; the caller frees it */
} lab_verdict;

enum { CHECK_EXAMPLES = 5 };

/* A comparison in progress. Values arrive one at a time, so the reference need not be stored. */
typedef struct {
    size_t rows, cols;
    array_digits digits; /* of a text file: its rounding is allowed for */

    size_t seen, wrong, wrong_zeros, wrong_nans, unwritten;
    size_t top, bottom, left, right;  /* the box around the wrong elements */
    size_t edge_depth;                /* how far they reach in from the last row or column */
    double least_factor, most_factor; /* the scalings that would explain every wrong element */
    double worst_ratio, error, tolerance, sum_of_squares;
    double coarsest_rounding; /* the largest step between printed values that is 1% of its value */
    bool needed_rounding;
    struct {
        size_t index;
        double actual, expected, tolerance;
    } examples[CHECK_EXAMPLES];
} lab_check;

lab_check check_begin(size_t rows, size_t cols, array_digits digits);
void check_value(lab_check *check, size_t index, double actual, double expected, double tolerance);

/* `pattern` is an explanation that the caller has found, or NULL. */
lab_verdict check_end(const lab_check *check, const char *pattern);

/* All of the above, for a reference held whole in the shape of `actual`. */
lab_verdict check_array(const lab_array *actual, const double *expected, const double *tolerance);

/* Whether an answer has this shape. One long list of as many values has too, and is given it. */
lab_verdict check_shape(lab_array *answer, size_t rows, size_t cols);

lab_verdict verdict_failure(const char *format, ...) PRINTF_LIKE(1);

/* How far printing with `digits` may have moved `value`. */
double rounding_allowance(double value, array_digits digits);

#ifdef __cplusplus
}
#endif
