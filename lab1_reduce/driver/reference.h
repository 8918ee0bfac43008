/* The answer in double, and how far a float32 result may lie from it. docs/checking.md derives the
 * tolerance. */
#pragma once

#include "problem.h"
#include "wide.h"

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

/* How far `actual` is from the last result; for products, as a share of it. */
double reference_error(const reduce_reference *reference, wide actual);

/* For verdict.c, which walks through the prefixes again. */
#define ROUNDOFF 0x1p-24
void take_value(running_result *r, reduce_function function, double x);
wide value_of(const running_result *r, reduce_function function);
double tolerance_of(const reduce_reference *reference, const running_result *r, size_t depth);
size_t end_of_part(const reduce_problem *problem, int part);
