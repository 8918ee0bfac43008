#pragma once

#include <algorithm>
#include <cmath>

#include "../runtime/format.h"

namespace cuemu {

/* About three digits, and never an exponent: 0.0123, 45.6, 7890. */
inline std::string figure(double value) {
    int decimals = value > 0 ? 2 - (int)std::floor(std::log10(value)) : 0;
    return formatted("%.*f", std::clamp(decimals, 0, 6), value);
}

} // namespace cuemu
