/* The device functions that few programs use. They are compiled once, in
 * runtime/rare_intrinsics.cpp, so that they cost the others no time. */
#pragma once

/* X(result's type, name, parameters, value). Each also has the endings _rz, _ru and _rd. */
#define CUEMU_DIRECTED_ARITHMETIC(X, T, prefix, fused)                                             \
    X(T, __##prefix##add, (T x, T y), (x + y))                                                     \
    X(T, __##prefix##sub, (T x, T y), (x - y))                                                     \
    X(T, __##prefix##mul, (T x, T y), (x * y))                                                     \
    X(T, __##prefix##div, (T x, T y), (x / y))                                                     \
    X(T, __##prefix##rcp, (T x), (1 / x))                                                          \
    X(T, __##prefix##sqrt, (T x), std::sqrt(x))                                                    \
    X(T, fused, (T x, T y, T z), std::fma(x, y, z))                                                \
    X(T, __ll2##T, (long long x), x)                                                               \
    X(T, __ull2##T, (unsigned long long x), x)
#define CUEMU_DIRECTED(X)                                                                          \
    CUEMU_DIRECTED_ARITHMETIC(X, float, f, __fmaf)                                                 \
    CUEMU_DIRECTED_ARITHMETIC(X, double, d, __fma)                                                 \
    X(float, __int2float, (int x), x)                                                              \
    X(float, __uint2float, (unsigned x), x)                                                        \
    X(float, __double2float, (double x), x)

/* X(name, whether its parts have signs, a part's value). Each also has the endings 2 and 4, for the
 * number of parts in a word. `least` and `most` are a part's limits. */
/* clang-format off */
#define CUEMU_PACKED_ORDER(X, name, sign) \
    X(__vcmp##name##s, true, -(x sign y)) X(__vcmp##name##u, false, -(x sign y)) \
    X(__vset##name##s, true, x sign y) X(__vset##name##u, false, x sign y)
#define CUEMU_PACKED_EITHER(X, kind, is_signed) \
    X(__vadd##kind##s, is_signed, std::clamp(x + y, least, most)) \
    X(__vsub##kind##s, is_signed, std::clamp(x - y, least, most)) \
    X(__vabsdiff##kind, is_signed, std::abs(x - y)) X(__vavg##kind, is_signed, (x + y + (x + y >= 0)) >> 1) \
    X(__vmax##kind, is_signed, std::max(x, y)) X(__vmin##kind, is_signed, std::min(x, y))
#define CUEMU_PACKED(X) \
    X(__vadd, false, x + y) X(__vsub, false, x - y) X(__vhaddu, false, (x + y) >> 1) \
    X(__vcmpeq, false, -(x == y)) X(__vcmpne, false, -(x != y)) X(__vseteq, false, x == y) \
    X(__vsetne, false, x != y) CUEMU_PACKED_ORDER(X, ge, >=) CUEMU_PACKED_ORDER(X, gt, >) \
    CUEMU_PACKED_ORDER(X, le, <=) CUEMU_PACKED_ORDER(X, lt, <) \
    CUEMU_PACKED_EITHER(X, s, true) CUEMU_PACKED_EITHER(X, u, false)
/* clang-format on */

#define CUEMU_DECLARE(T, name, parameters, value)                                                  \
    T name##_rz parameters, name##_ru parameters, name##_rd parameters;
CUEMU_DIRECTED(CUEMU_DECLARE)
#undef CUEMU_DECLARE
#define CUEMU_DECLARE(name, is_signed, value)                                                      \
    unsigned name##2(unsigned a, unsigned b), name##4(unsigned a, unsigned b);
CUEMU_PACKED(CUEMU_DECLARE)
CUEMU_DECLARE(__vsads, , )
CUEMU_DECLARE(__vsadu, , )
#undef CUEMU_DECLARE
unsigned __vabs2(unsigned a), __vabsss2(unsigned a), __vneg2(unsigned a), __vnegss2(unsigned a);
unsigned __vabs4(unsigned a), __vabsss4(unsigned a), __vneg4(unsigned a), __vnegss4(unsigned a);

int __dp2a_lo(int x, int y, int sum), __dp2a_hi(int x, int y, int sum);
unsigned __dp2a_lo(unsigned x, unsigned y, unsigned sum),
    __dp2a_hi(unsigned x, unsigned y, unsigned sum);
unsigned __fns(unsigned mask, unsigned base, int offset);
unsigned __isShared(const void *address), __isGlobal(const void *address);

#define CUEMU_DECLARE(name)                                                                        \
    double name(double x);                                                                         \
    inline float name##f(float x) { return (float)name((double)x); }                               \
    inline float name(float x) { return name##f(x); }
CUEMU_DECLARE(erfinv)
CUEMU_DECLARE(erfcinv)
CUEMU_DECLARE(erfcx)
CUEMU_DECLARE(normcdfinv)
CUEMU_DECLARE(cyl_bessel_i0)
CUEMU_DECLARE(cyl_bessel_i1)
#undef CUEMU_DECLARE
