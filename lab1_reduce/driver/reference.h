/* The answer in double. */
#pragma once

#include "problem.h"
#include "running.h"

enum { REFERENCE_PARTS = 64 };

typedef struct {
    const reduce_problem *problem;
    /* The result before each part, so that the parts' prefixes can be checked in parallel. */
    running_result before[REFERENCE_PARTS];
    running_result whole;
    bool worst_case;
} reduce_reference;

/* Dies if a sum could overflow float32. */
reduce_reference reference_compute(const reduce_problem *problem);

/* The last result: the only one, or the last prefix. */
wide reference_value(const reduce_reference *reference);

/* Whether rounding alone could move a product by over 1%. */
bool reference_is_weak(const reduce_reference *reference);

/* How far `actual` is from the last result; for products, as a share of it. */
double reference_error(const reduce_reference *reference, wide actual);

size_t end_of_part(const reduce_problem *problem, int part);
