#include "wide.h"

#include <math.h>
#include <stdlib.h>

wide result_at(reduce_function function, const void *results, size_t i) {
    if (function != MUL) return (wide){((const float *)results)[i], 0};
    scaled product = ((const scaled *)results)[i];
    return (wide){product.mantissa, product.exponent};
}

double with_exponent(wide value, int64_t exponent) {
    if (value.exponent == exponent) return value.mantissa;
    return ldexp(value.mantissa,
                 (int)fmax(-900, fmin(2000, (double)value.exponent - (double)exponent)));
}

short_text format_wide(wide value, int digits) {
    if (llabs(value.exponent) < 900 || !isfinite(value.mantissa) || value.mantissa == 0)
        return format_short("%.*g", digits, with_exponent(value, 0));
    long double logarithm = log10l(fabs(value.mantissa)) + (long double)value.exponent * log10l(2);
    long double decade = floorl(logarithm), leading = powl(10, logarithm - decade);
    if (leading >= 10 - 5 * powl(10, -digits)) leading = 1, decade++;
    return format_short("%s%.*Lge%+.0Lf", value.mantissa < 0 ? "-" : "", digits, leading, decade);
}
