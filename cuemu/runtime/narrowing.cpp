#include "../include/cuemu/narrowing.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace cuemu {

unsigned short narrowed(double x, int fraction_bits, Rounding rounding) {
    const int bias = (1 << (14 - fraction_bits)) - 1;
    const uint64_t infinity = 0x7FFF >> fraction_bits << fraction_bits;
    auto bits = __builtin_bit_cast(uint64_t, x);
    uint64_t sign = bits >> 63 << 15;
    if (!std::isfinite(x) || x == 0) return std::isnan(x) ? 0x7FFF : sign | (x == 0 ? 0 : infinity);

    int exponent = (int)(bits >> 52 & 0x7FF) - 1023 + bias;
    uint64_t significand = (bits << 12 >> 12) | 1ULL << 52;
    int dropped = std::min(52 - fraction_bits + std::max(1 - exponent, 0), 60);
    uint64_t kept = significand >> dropped, rest = significand - (kept << dropped),
             tie = 1ULL << (dropped - 1);
    bool is_outward = rounding == (sign ? Rounding::rd : Rounding::ru);
    kept += rounding == Rounding::rn ? rest + (kept & 1) > tie : is_outward && rest;
    /* The leading bit, and any carry, go into the exponent. */
    uint64_t size = ((uint64_t)std::max(exponent - 1, 0) << fraction_bits) + kept;
    return sign | std::min(size, infinity - !(is_outward || rounding == Rounding::rn));
}

float widened(unsigned short bits, int fraction_bits) {
    if (fraction_bits == 7) return __builtin_bit_cast(float, (uint32_t)bits << 16);
    uint32_t size = bits & 0x7FFF;
    float value =
        size < 0x400
            ? (float)size * 0x1p-24F
            : __builtin_bit_cast(float, (size << 13) + ((size < 0x7C00 ? 112U : 224U) << 23));
    return bits >> 15 ? -value : value;
}

double nearly(unsigned long long whole) {
    return whole >> 53 ? 0x1p11 * (double)(whole >> 11 | (whole % 2048 != 0)) : (double)whole;
}

double nearly(long long whole) {
    return whole < 0 ? -nearly(0 - (unsigned long long)whole) : nearly((unsigned long long)whole);
}

double nearly_sum(double x, double y) {
    double sum = x + y, y_part = sum - x, lost = (x - (sum - y_part)) + (y - y_part);
    bool is_settled = !std::isfinite(sum) || lost == 0 || __builtin_bit_cast(uint64_t, sum) & 1;
    return is_settled ? sum : std::nextafter(sum, lost * INFINITY);
}

} // namespace cuemu
