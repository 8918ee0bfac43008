#include "wide.h"

#include <stdlib.h>

short_text format_wide(wide value, int digits) {
    if (llabs(value.exponent) < 900 || !isfinite(value.mantissa) || value.mantissa == 0)
        return format_short("%.*g", digits, with_exponent(value, 0));
    long double logarithm = log10l(fabs(value.mantissa)) + (long double)value.exponent * log10l(2);
    long double decade = floorl(logarithm), leading = powl(10, logarithm - decade);
    if (leading >= 10 - 5 * powl(10, -digits)) leading = 1, decade++;
    return format_short("%s%.*Lge%+.0Lf", value.mantissa < 0 ? "-" : "", digits, leading, decade);
}
