/* Between the host's numbers and floats of 16 bits, which have 10 bits of fraction or 7. */
#pragma once

namespace cuemu {

enum class Rounding { rn, rz, ru, rd };

unsigned short narrowed(double x, int fraction_bits, Rounding rounding = Rounding::rn);
float widened(unsigned short bits, int fraction_bits);

/* These set the last bit if the result is not exact. Rounding it again is then as good as rounding
 * only once. */
double nearly(unsigned long long whole);
double nearly(long long whole);
double nearly_sum(double x, double y);

template <class Whole> constexpr bool is_whole = false;
#define CUEMU_WHOLE(Whole) template <> inline constexpr bool is_whole<Whole> = true;
/* clang-format off */
CUEMU_WHOLE(char) CUEMU_WHOLE(signed char) CUEMU_WHOLE(unsigned char) CUEMU_WHOLE(short)
CUEMU_WHOLE(unsigned short) CUEMU_WHOLE(int) CUEMU_WHOLE(unsigned) CUEMU_WHOLE(long)
CUEMU_WHOLE(unsigned long) CUEMU_WHOLE(long long) CUEMU_WHOLE(unsigned long long)
/* clang-format on */
#undef CUEMU_WHOLE

    /* As on a GPU, a value out of range saturates, and NaN gives 0 or, in 64 bits, the top bit. */
    template <class Whole>
    Whole to_whole(float x) {
    constexpr int bits = 8 * sizeof(Whole);
    constexpr Whole least = (Whole)-1 < 0 ? (Whole)(1ULL << (bits - 1)) : 0, most = (Whole)~least;
    if (x != x) return bits == 64 ? (Whole)(1ULL << (bits - 1)) : 0;
    return x >= (float)most ? most : x <= (float)least ? least : (Whole)x;
}

} // namespace cuemu
