/* The result so far in double, and how far a float32 result may lie from it. docs/checking.md
 * derives the tolerance. These run once for every prefix, so they are inline. */
#pragma once

#include <float.h>
#include <math.h>
#include <stdbool.h>

#include "wide.h"

#define ROUNDOFF 0x1p-24
#define SIGMAS 8

/* The function of the first `count` values, with what the tolerance needs to know of them. */
typedef struct {
    size_t count;
    wide value;
    double squares, positives, negatives;
    bool any_fraction;
} running_result;

static inline void take_value(running_result *r, reduce_function function, double x) {
    double *value = &r->value.mantissa;
    if (function == MUL) {
        int shift;
        *value = frexp(r->count ? *value * x : x, &shift);
        r->value.exponent = *value == 0 ? 0 : r->value.exponent + shift;
    } else if (function == MAX || function == MIN) {
        if (r->count == 0 || (function == MAX ? x > *value : x < *value)) *value = x;
    } else {
        *value += x;
        r->squares += x * x;
        r->positives += (fabs(x) + x) / 2;
        r->negatives += (fabs(x) - x) / 2;
        r->any_fraction = r->any_fraction || x != floor(x);
    }
    r->count++;
}

static inline wide value_of(const running_result *r, reduce_function function) {
    wide value = r->value;
    if (function == MEAN) value.mantissa /= (double)r->count;
    return value;
}

/* Every product of n values rounds n - 1 times, whatever the order. In a sum each value goes
 * through at most `depth` roundings, of partial sums that are about the size of the total or of a
 * random walk. Sums of small whole numbers do not round at all. */
static inline double tolerance_of(const running_result *r, reduce_function function, size_t depth,
                                  bool worst_case) {
    if (function == MAX || function == MIN) return 0;
    double n = (double)r->count, value = r->value.mantissa, worst, usual;
    if (function == MUL) {
        worst = fabs(value) * expm1((n - 1) * ROUNDOFF);
        usual = fabs(value) * SIGMAS * ROUNDOFF * sqrt((n - 1) / 3);
    } else {
        double d = (double)depth < n - 1 ? (double)depth : n - 1;
        bool exact = !r->any_fraction && r->positives <= 0x1p24 && r->negatives <= 0x1p24;
        double growth =
            d * ROUNDOFF < 0.5 ? d * ROUNDOFF / (1 - d * ROUNDOFF) : expm1(d * ROUNDOFF);
        worst = exact ? 0 : growth * (r->positives + r->negatives);
        usual = SIGMAS * ROUNDOFF * sqrt(d * (r->squares + value * value) / 3);
    }
    double tolerance = worst_case || worst < usual ? worst : usual;
    /* A mean also rounds its count and its quotient. */
    return function == MEAN ? (tolerance + 2 * ROUNDOFF * fabs(value)) / n + FLT_TRUE_MIN
                            : tolerance;
}
