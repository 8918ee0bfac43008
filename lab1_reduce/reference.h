/* The answer in double, and how far a float32 result may lie from it. docs/checking.md derives the
 * tolerance. */
#pragma once

#include "problem.h"
#include "text.h"

/* mantissa * 2^exponent. Outside products the exponent is 0. */
typedef struct {
    double mantissa;
    int64_t exponent;
} wide;

/* The function of the first `count` values, with what the tolerance needs to know of them. */
typedef struct {
    size_t count;
    wide value;
    double squares, positives, negatives;
    bool any_fraction;
} running_result;

enum { REFERENCE_PARTS = 64 };

typedef struct {
    const reduce_problem *problem;
    running_result
        before[REFERENCE_PARTS]; /* each part, so that prefixes can be checked in parallel */
    running_result whole;
    bool worst_case;
} reduce_reference;

/* Dies if a sum could overflow float32. */
reduce_reference reference_compute(const reduce_problem *problem);

/* The last result: the only one, or the last prefix. */
wide reference_value(const reduce_reference *reference);

/* Whether rounding alone could move a product by over 1%. */
bool reference_is_blunt(const reduce_reference *reference);

/* `results` is laid out like reduce_call's d_out, and `depth` is as in reduce_needs. */
lab_verdict reference_check(const reduce_reference *reference, const void *results, size_t depth);

/* The same for the file of --verify. */
lab_verdict reference_check_file(const reduce_reference *reference, const lab_array *answer,
                                 size_t depth, fact *notes);

wide result_at(reduce_function function, const void *results, size_t i);

/* How far `actual` is from the last result; for products, as a share of it. */
double reference_error(const reduce_reference *reference, wide actual);

/* In decimal, whatever the exponent. */
short_text format_wide(wide value, int digits);
