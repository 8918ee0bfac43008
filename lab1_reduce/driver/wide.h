/* Numbers with an exponent of their own, since a product leaves the range of any float type. */
#pragma once

#include "../rungs/reduce.h"
#include "text.h"

/* mantissa * 2^exponent. Outside products the exponent is 0. */
typedef struct {
    double mantissa;
    int64_t exponent;
} wide;

wide result_at(reduce_function function, const void *results, size_t i);

/* In decimal, whatever the exponent. */
short_text format_wide(wide value, int digits);

/* The mantissa that `value` would have with another exponent. One far too small stays above zero,
 * so that it cannot pass for a zero. */
double with_exponent(wide value, int64_t exponent);
