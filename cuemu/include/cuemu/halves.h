/* A float of 16 bits, a pair of them, and their functions. cuda_fp16.h and cuda_bf16.h each include
 * this with their own names. Arithmetic is done in double, and rounded once. */
#include <cuda_runtime.h>

typedef struct __attribute__((aligned(2))) {
    unsigned short x;
} CUEMU_RAW(_raw);
typedef struct __attribute__((aligned(4))) {
    unsigned short x, y;
} CUEMU_RAW(2_raw);

#ifdef __cplusplus
#include "narrowing.h"

#define CUEMU_IF_WHOLE template <class Whole, char(*)[cuemu::is_whole<Whole>] = nullptr>

struct CUEMU_ONE {
    CUEMU_ONE() = default;
    constexpr CUEMU_ONE(CUEMU_RAW(_raw) raw) : __x(raw.x) {}
    CUEMU_ONE(double x) : __x(cuemu::narrowed(x, CUEMU_FRACTION_BITS)) {}
    CUEMU_IF_WHOLE CUEMU_ONE(Whole x)
        : CUEMU_ONE(x < 0 ? cuemu::nearly((long long)x) : cuemu::nearly((unsigned long long)x)) {}
#if CUEMU_FRACTION_BITS == 7
    explicit CUEMU_ONE(__half x) : CUEMU_ONE((float)x) {}
#endif
    operator float() const { return cuemu::widened(__x, CUEMU_FRACTION_BITS); }
    CUEMU_IF_WHOLE operator Whole() const { return cuemu::to_whole<Whole>(operator float()); }
    constexpr operator CUEMU_RAW(_raw)() const { return {__x}; }
    template <int = 0> void operator=(CUEMU_ONE other) volatile { __x = other.__x; }

    unsigned short __x;
};

struct __attribute__((aligned(4))) CUEMU_TWO {
    CUEMU_TWO() = default;
    constexpr CUEMU_TWO(CUEMU_ONE low, CUEMU_ONE high) : x(low), y(high) {}
    constexpr CUEMU_TWO(CUEMU_RAW(2_raw) raw)
        : x(CUEMU_RAW(_raw){raw.x}), y(CUEMU_RAW(_raw){raw.y}) {}
    constexpr operator CUEMU_RAW(2_raw)() const { return {x.__x, y.__x}; }

    CUEMU_ONE x, y;
};

/* A program may have macros of these names. */
#pragma push_macro("H")
#pragma push_macro("H2")
#undef H
#undef H2
#define H CUEMU_ONE
#define H2 CUEMU_TWO

/* Conversions. */

inline H CUEMU_NAMED(__ushort_as_, )(unsigned short bits) { return CUEMU_RAW(_raw){bits}; }
inline H CUEMU_NAMED(__short_as_, )(short bits) { return CUEMU_RAW(_raw){(unsigned short)bits}; }
inline unsigned short CUEMU_NAMED(__, _as_ushort)(H a) { return a.__x; }
inline short CUEMU_NAMED(__, _as_short)(H a) { return (short)a.__x; }
inline float CUEMU_NAMED(__, 2float)(H a) { return a; }
inline H CUEMU_NAMED(__float2, )(float x) { return x; }
inline H CUEMU_NAMED(__double2, )(double x) { return x; }

#define CUEMU_FROM(name, T, value, mode)                                                           \
    inline H CUEMU_NAMED(__##name##2, _##mode)(T x) {                                              \
        return CUEMU_RAW(_raw){                                                                    \
            cuemu::narrowed(value, CUEMU_FRACTION_BITS, cuemu::Rounding::mode)};                   \
    }
#define CUEMU_WHOLE(name, T, value, mode, round)                                                   \
    CUEMU_FROM(name, T, value, mode)                                                               \
    inline T CUEMU_NAMED(__, 2##name##_##mode)(H a) { return cuemu::to_whole<T>(round((float)a)); }
#define CUEMU_ROUNDING(mode, round)                                                                \
    CUEMU_FROM(float, float, x, mode)                                                              \
    CUEMU_WHOLE(short, short, x, mode, round)                                                      \
    CUEMU_WHOLE(ushort, unsigned short, x, mode, round)                                            \
    CUEMU_WHOLE(int, int, x, mode, round)                                                          \
    CUEMU_WHOLE(uint, unsigned, x, mode, round)                                                    \
    CUEMU_WHOLE(ll, long long, cuemu::nearly(x), mode, round)                                      \
    CUEMU_WHOLE(ull, unsigned long long, cuemu::nearly(x), mode, round)
CUEMU_ROUNDING(rn, __builtin_rintf)
CUEMU_ROUNDING(rz, __builtin_truncf)
CUEMU_ROUNDING(ru, __builtin_ceilf)
CUEMU_ROUNDING(rd, __builtin_floorf)

inline H2 CUEMU_NAMED(make_, 2)(H low, H high) { return {low, high}; }
inline H2 CUEMU_NAMED(__halves2, 2)(H low, H high) { return {low, high}; }
inline H2 CUEMU_NAMED(__floats2, 2_rn)(float low, float high) { return {low, high}; }
inline H2 CUEMU_NAMED(__float22, 2_rn)(float2 both) { return {both.x, both.y}; }
inline H2 CUEMU_NAMED(__float2, 2_rn)(float x) { return {x, x}; }
inline float2 CUEMU_NAMED(__, 22float2)(H2 a) { return {a.x, a.y}; }
inline H2 CUEMU_NAMED(__low2, 2)(H2 a) { return {a.x, a.x}; }
inline H2 CUEMU_NAMED(__high2, 2)(H2 a) { return {a.y, a.y}; }
inline H2 CUEMU_NAMED(__lows2, 2)(H2 a, H2 b) { return {a.x, b.x}; }
inline H2 CUEMU_NAMED(__highs2, 2)(H2 a, H2 b) { return {a.y, b.y}; }
inline H CUEMU_NAMED(__low2, )(H2 a) { return a.x; }
inline H CUEMU_NAMED(__high2, )(H2 a) { return a.y; }
inline float __low2float(H2 a) { return a.x; }
inline float __high2float(H2 a) { return a.y; }
inline H2 __lowhigh2highlow(H2 a) { return {a.y, a.x}; }
#if CUEMU_FRACTION_BITS == 7
inline H2 __bfloat162bfloat162(H a) { return {a, a}; }
#else
inline H2 __half2half2(H a) { return {a, a}; }
#endif

/* Arithmetic. In a value, x, y and z are the arguments as doubles. */

#define CUEMU_UNARY(one, two, value)                                                               \
    inline H one(H a) {                                                                            \
        double x = (float)a;                                                                       \
        return (double)(value);                                                                    \
    }                                                                                              \
    inline H2 two(H2 a) { return {one(a.x), one(a.y)}; }
#define CUEMU_BINARY(one, two, value)                                                              \
    inline H one(H a, H b) {                                                                       \
        double x = (float)a, y = (float)b;                                                         \
        return (double)(value);                                                                    \
    }                                                                                              \
    inline H2 two(H2 a, H2 b) { return {one(a.x, b.x), one(a.y, b.y)}; }
#define CUEMU_FUSED(ending, value)                                                                 \
    inline H __hfma##ending(H a, H b, H c) {                                                       \
        double x = cuemu::nearly_sum((double)(float)a * (float)b, (float)c);                       \
        return value;                                                                              \
    }                                                                                              \
    inline H2 __hfma2##ending(H2 a, H2 b, H2 c) {                                                  \
        return {__hfma##ending(a.x, b.x, c.x), __hfma##ending(a.y, b.y, c.y)};                     \
    }
#define CUEMU_SATURATED(x) ((x) >= 1 ? 1 : (x) > 0 ? (x) : 0)
#define CUEMU_OPERATOR(sign, one)                                                                  \
    inline H operator sign(H a, H b) { return one(a, b); }                                         \
    inline H2 operator sign(H2 a, H2 b) { return {a.x sign b.x, a.y sign b.y}; }                   \
    inline H &operator sign##=(H &a, H b) { return a = a sign b; }                                 \
    inline H2 &operator sign##=(H2 &a, H2 b) { return a = a sign b; }
#define CUEMU_ARITHMETIC(name, sign)                                                               \
    CUEMU_BINARY(name, name##2, x sign y)                                                          \
    CUEMU_BINARY(name##_rn, name##2_rn, x sign y)                                                  \
    CUEMU_BINARY(name##_sat, name##2_sat, CUEMU_SATURATED(x sign y))                               \
    CUEMU_OPERATOR(sign, name)
#define CUEMU_STEP(twice, sign)                                                                    \
    inline H &operator twice(H &a) { return a = a sign H(1); }                                     \
    inline H operator twice(H &a, int) {                                                           \
        H before = a;                                                                              \
        return twice a, before;                                                                    \
    }
#define CUEMU_MATHS(name) CUEMU_UNARY(h##name, h2##name, __builtin_##name(x))

CUEMU_ARITHMETIC(__hadd, +)
CUEMU_ARITHMETIC(__hsub, -)
CUEMU_ARITHMETIC(__hmul, *)
CUEMU_BINARY(__hdiv, __h2div, x / y)
CUEMU_OPERATOR(/, __hdiv)
CUEMU_STEP(++, +)
CUEMU_STEP(--, -)
CUEMU_FUSED(, x)
CUEMU_FUSED(_sat, CUEMU_SATURATED(x))
CUEMU_FUSED(_relu, (x <= 0 ? 0 : x))
CUEMU_UNARY(__hneg, __hneg2, -x)
CUEMU_UNARY(__habs, __habs2, __builtin_fabs(x))
CUEMU_BINARY(__hmax, __hmax2, (x == y ? (__builtin_signbit(x) ? y : x) : __builtin_fmax(x, y)))
CUEMU_BINARY(__hmin, __hmin2, (x == y ? (__builtin_signbit(x) ? x : y) : __builtin_fmin(x, y)))
CUEMU_BINARY(__hmax_nan, __hmax2_nan, (x != x ? x : y != y ? y : (float)__hmax(a, b)))
CUEMU_BINARY(__hmin_nan, __hmin2_nan, (x != x ? x : y != y ? y : (float)__hmin(a, b)))
CUEMU_UNARY(hrcp, h2rcp, 1 / x)
CUEMU_UNARY(hrsqrt, h2rsqrt, 1 / __builtin_sqrt(x))
/* clang-format off */
CUEMU_MATHS(sqrt) CUEMU_MATHS(exp) CUEMU_MATHS(exp2) CUEMU_MATHS(exp10) CUEMU_MATHS(log)
CUEMU_MATHS(log2) CUEMU_MATHS(log10) CUEMU_MATHS(sin) CUEMU_MATHS(cos) CUEMU_MATHS(tanh)
CUEMU_MATHS(floor) CUEMU_MATHS(ceil) CUEMU_MATHS(rint) CUEMU_MATHS(trunc)
    /* clang-format on */
    inline H
    operator+(H a) {
    return a;
}
inline H2 operator+(H2 a) { return a; }
inline H operator-(H a) { return __hneg(a); }
inline H2 operator-(H2 a) { return __hneg2(a); }

/* Comparisons. Those whose names end in u hold for NaN, and the others do not. */

#define CUEMU_TEST(name, value)                                                                    \
    inline bool __h##name(H a, H b) {                                                              \
        float x = a, y = b;                                                                        \
        return value;                                                                              \
    }                                                                                              \
    inline H2 __h##name##2(H2 a, H2 b) { return {+__h##name(a.x, b.x), +__h##name(a.y, b.y)}; }    \
    inline bool __hb##name##2(H2 a, H2 b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }   \
    inline unsigned __h##name##2_mask(H2 a, H2 b) {                                                \
        return 0xFFFFU * __h##name(a.x, b.x) | 0xFFFF0000U * __h##name(a.y, b.y);                  \
    }
#define CUEMU_COMPARISON(name, sign, as_operator)                                                  \
    CUEMU_TEST(name, x sign y &&x == x && y == y)                                                  \
    CUEMU_TEST(name##u, x sign y || x != x || y != y)                                              \
    inline bool operator sign(H a, H b) { return __h##as_operator(a, b); }                         \
    inline bool operator sign(H2 a, H2 b) { return __hb##as_operator##2(a, b); }
CUEMU_COMPARISON(eq, ==, eq)
CUEMU_COMPARISON(ne, !=, neu)
CUEMU_COMPARISON(lt, <, lt)
CUEMU_COMPARISON(le, <=, le)
CUEMU_COMPARISON(gt, >, gt)
CUEMU_COMPARISON(ge, >=, ge)
inline bool __hisnan(H a) { return a != a; }
inline H2 __hisnan2(H2 a) { return __hneu2(a, a); }
inline int __hisinf(H a) { return __builtin_isinf_sign((float)a); }

#ifdef __CUDACC__

#define CUEMU_SHUFFLE(name)                                                                        \
    inline H name(unsigned mask, H a, int by, int width = 32) {                                    \
        return CUEMU_RAW(_raw){name(mask, a.__x, by, width)};                                      \
    }                                                                                              \
    inline H2 name(unsigned mask, H2 a, int by, int width = 32) {                                  \
        return __builtin_bit_cast(H2, name(mask, __builtin_bit_cast(unsigned, a), by, width));     \
    }
CUEMU_SHUFFLE(__shfl_sync)
CUEMU_SHUFFLE(__shfl_up_sync)
CUEMU_SHUFFLE(__shfl_down_sync)
CUEMU_SHUFFLE(__shfl_xor_sync)

#define CUEMU_ATOMIC(T, Bits)                                                                      \
    inline T atomicAdd(T *address, T value) {                                                      \
        auto add = [=](Bits old) {                                                                 \
            return __builtin_bit_cast(Bits, __builtin_bit_cast(T, old) + value);                   \
        };                                                                                         \
        return __builtin_bit_cast(                                                                 \
            T, cuemu::update((Bits *)address, cuemu::Atomic::accumulates, add));                   \
    }
CUEMU_ATOMIC(H, unsigned short)
CUEMU_ATOMIC(H2, unsigned)
inline H __ldg(const H *address) { return *address; }

#endif

#pragma pop_macro("H")
#pragma pop_macro("H2")
#undef CUEMU_ARITHMETIC
#undef CUEMU_ATOMIC
#undef CUEMU_BINARY
#undef CUEMU_COMPARISON
#undef CUEMU_FROM
#undef CUEMU_FUSED
#undef CUEMU_IF_WHOLE
#undef CUEMU_MATHS
#undef CUEMU_OPERATOR
#undef CUEMU_ROUNDING
#undef CUEMU_SATURATED
#undef CUEMU_SHUFFLE
#undef CUEMU_STEP
#undef CUEMU_TEST
#undef CUEMU_UNARY
#undef CUEMU_WHOLE
#endif

#undef CUEMU_FRACTION_BITS
#undef CUEMU_NAMED
#undef CUEMU_ONE
#undef CUEMU_RAW
#undef CUEMU_TWO
