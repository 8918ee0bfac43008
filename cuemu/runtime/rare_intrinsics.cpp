#include "../include/cuemu/rare_intrinsics.h"

#include <algorithm>
#include <cfenv>
#include <cmath>

#include "../include/cuemu/atomics.h"

namespace {

/* The compiler cannot see into this call, and so cannot move the arithmetic out of its mode. */
template <class Operation> __attribute__((noinline)) auto opaquely(const Operation &operation) {
    asm volatile("" : : "r"(&operation) : "memory");
    auto result = operation();
    asm volatile("" : "+m"(result));
    return result;
}

template <class Operation> auto rounded(int mode, const Operation &operation) {
    fesetround(mode);
    auto result = opaquely(operation);
    fesetround(FE_TONEAREST);
    return result;
}

int part_of(unsigned word, int number, int bits, bool is_signed) {
    unsigned top = word << (32 - bits * (number + 1));
    return is_signed ? (int)top >> (32 - bits) : (int)(top >> (32 - bits));
}

unsigned by_parts(unsigned a, unsigned b, int bits, bool is_signed,
                  int (*value)(int, int, int, int)) {
    int mask = (1 << bits) - 1, least = is_signed ? -(mask + 1) / 2 : 0;
    unsigned word = 0;
    for (int n = 0; n < 32 / bits; n++)
        word |= (unsigned)(value(part_of(a, n, bits, is_signed), part_of(b, n, bits, is_signed),
                                 least, least + mask) &
                           mask)
                << bits * n;
    return word;
}

unsigned sum_of_parts(unsigned word, int bits) {
    unsigned sum = 0;
    for (int n = 0; n < 32 / bits; n++) sum += part_of(word, n, bits, false);
    return sum;
}

unsigned dot_of_two(unsigned x, unsigned y, int first_byte, bool is_signed) {
    return part_of(x, 0, 16, is_signed) * part_of(y, first_byte, 8, is_signed) +
           part_of(x, 1, 16, is_signed) * part_of(y, first_byte + 1, 8, is_signed);
}

constexpr double ROOT_OF_PI = 2 / M_2_SQRTPI;

} // namespace

#define DEFINE_ONE(T, name, parameters, value, mode)                                               \
    T name parameters {                                                                            \
        return rounded(mode, [&] { return (T)(value); });                                          \
    }
#define DEFINE(T, name, parameters, value)                                                         \
    DEFINE_ONE(T, name##_rz, parameters, value, FE_TOWARDZERO)                                     \
    DEFINE_ONE(T, name##_ru, parameters, value, FE_UPWARD)                                         \
    DEFINE_ONE(T, name##_rd, parameters, value, FE_DOWNWARD)
CUEMU_DIRECTED(DEFINE)
#undef DEFINE
#undef DEFINE_ONE

#define DEFINE_ONE(name, bits, is_signed, value)                                                   \
    unsigned name(unsigned a, unsigned b) {                                                        \
        return by_parts(a, b, bits, is_signed,                                                     \
                        [](int x, int y, [[maybe_unused]] int least,                               \
                           [[maybe_unused]] int most) -> int { return value; });                   \
    }
#define DEFINE(name, is_signed, value)                                                             \
    DEFINE_ONE(name##2, 16, is_signed, value) DEFINE_ONE(name##4, 8, is_signed, value)
CUEMU_PACKED(DEFINE)
#undef DEFINE

#define DEFINE(n)                                                                                  \
    unsigned __vsads##n(unsigned a, unsigned b) {                                                  \
        return sum_of_parts(__vabsdiffs##n(a, b), 32 / n);                                         \
    }                                                                                              \
    unsigned __vsadu##n(unsigned a, unsigned b) {                                                  \
        return sum_of_parts(__vabsdiffu##n(a, b), 32 / n);                                         \
    }                                                                                              \
    unsigned __vneg##n(unsigned a) { return __vsub##n(0, a); }                                     \
    unsigned __vnegss##n(unsigned a) { return __vsubss##n(0, a); }                                 \
    unsigned __vabs##n(unsigned a) { return __vabsdiffs##n(a, 0); }                                \
    unsigned __vabsss##n(unsigned a) { return __vmaxs##n(a, __vnegss##n(a)); }
DEFINE(2)
DEFINE(4)

int __dp2a_lo(int x, int y, int sum) { return (int)(sum + dot_of_two(x, y, 0, true)); }
int __dp2a_hi(int x, int y, int sum) { return (int)(sum + dot_of_two(x, y, 2, true)); }
unsigned __dp2a_lo(unsigned x, unsigned y, unsigned sum) {
    return sum + dot_of_two(x, y, 0, false);
}
unsigned __dp2a_hi(unsigned x, unsigned y, unsigned sum) {
    return sum + dot_of_two(x, y, 2, false);
}

unsigned __fns(unsigned mask, unsigned base, int offset) {
    if (offset == 0) return mask >> base % 32 & 1 ? base : ~0U;
    for (int step = offset < 0 ? -1 : 1; base < 32; base += step)
        if (mask >> base & 1 && (offset -= step) == 0) return base;
    return ~0U;
}

unsigned __isGlobal(const void *address) { return !cuemu::is_shared(address); }
unsigned __isShared(const void *address) { return cuemu::lies_in_shared_memory(address); }

double erfcx(double x) {
    if (!(x > 25)) return std::exp(x * x) * std::erfc(x);
    double sum = 1, term = 1; /* erfc is about to underflow, and its series has taken over */
    for (int n = 1; n < 10; n++) sum += term *= (0.5 - n) / (x * x);
    return sum / (x * ROOT_OF_PI);
}

/* Newton's method on the logarithm of erfc, which is concave. */
double erfcinv(double x) {
    if (!(x > 0 && x < 2)) return x == 0 ? INFINITY : x == 2 ? -INFINITY : NAN;
    if (x > 1.5) return -erfcinv(2 - x);
    if (x >= 0.5) return erfinv(1 - x);
    double y = std::sqrt(-std::log(x));
    for (int step = 0; step < 7; step++)
        y += (std::log(erfcx(y)) - y * y - std::log(x)) * erfcx(y) * ROOT_OF_PI / 2;
    return y;
}

double erfinv(double x) {
    if (!(std::fabs(x) <= 0.5)) return std::copysign(erfcinv(1 - std::fabs(x)), x);
    double y = x;
    for (int step = 0; step < 5 && x != 0; step++)
        y -= (std::erf(y) - x) * std::exp(y * y) * ROOT_OF_PI / 2;
    return y;
}

double normcdfinv(double x) { return 0 - M_SQRT2 * erfcinv(2 * x); }

/* Beyond this they overflow, and the C++ library would throw. */
constexpr double BESSEL_LIMIT = 714;

double cyl_bessel_i0(double x) {
    return std::fabs(x) > BESSEL_LIMIT ? INFINITY
           : std::fabs(x) < 1e-100     ? 1
                                       : std::cyl_bessel_i(0, std::fabs(x));
}
double cyl_bessel_i1(double x) {
    if (std::fabs(x) < 1e-100) return x / 2;
    return std::copysign(
        std::fabs(x) > BESSEL_LIMIT ? INFINITY : std::cyl_bessel_i(1, std::fabs(x)), x);
}
