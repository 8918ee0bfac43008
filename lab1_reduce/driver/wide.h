/* Numbers with an exponent of their own, since a product leaves the range of any float type. */
#pragma once

#include <math.h>

#include "../rungs/reduce.h"
#include "text.h"

/* mantissa * 2^exponent. Outside products the exponent is 0. */
typedef struct {
    double mantissa;
    int64_t exponent;
} wide;

static inline wide result_at(reduce_function function, const void *results, size_t i) {
    wide result = {0, 0};
    if (function == MUL) result.exponent = ((const scaled *)results)[i].exponent;
    result.mantissa =
        function == MUL ? ((const scaled *)results)[i].mantissa : ((const float *)results)[i];
    return result;
}

/* In decimal, whatever the exponent. */
short_text format_wide(wide value, int digits);

/* The mantissa that `value` would have with another exponent. One far too small stays above zero,
 * so that it cannot pass for a zero. */
static inline double with_exponent(wide value, int64_t exponent) {
    if (value.exponent == exponent) return value.mantissa;
    return ldexp(value.mantissa,
                 (int)fmax(-900, fmin(2000, (double)value.exponent - (double)exponent)));
}
