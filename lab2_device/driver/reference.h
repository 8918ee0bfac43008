/* z = x + y on the CPU. */
#pragma once

#include "lab.h"

typedef struct {
    size_t count;
    float *x, *y;
    double *expected;
} addition;

/* Fills in `expected`, which the caller frees, and returns the milliseconds that it took. */
double add_on_cpu(addition *a);

lab_verdict check_sums(const addition *a, const lab_array *z);
