/* CUDA's floating-point functions that the C library lacks. The fast ones are more exact here than
 * on a card, but fail on the same arguments. */
#pragma once

#include <math.h>

#define CUEMU_BOTH(name, result)                                                                   \
    inline double name(double x) { return result; }                                                \
    inline float name##f(float argument) { return (float)name((double)argument); }                 \
    inline float name(float x) { return name##f(x); }
/* The C library has had these since version 2.41. */
#if !defined(__GLIBC__) || !__GLIBC_PREREQ(2, 41)
CUEMU_BOTH(sinpi, (x == floor(x) ? 0 * x : sin(M_PI * remainder(x, 2))))
CUEMU_BOTH(cospi, (fabs(remainder(x, 1)) == 0.5 ? 0 : cos(M_PI * remainder(x, 2))))
#endif
#if !defined(__GLIBC__) || !__GLIBC_PREREQ(2, 42)
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
#endif
CUEMU_BOTH(rcbrt, (1 / cbrt(x)))
CUEMU_BOTH(normcdf, (erfc(-x / M_SQRT2) / 2))
#undef CUEMU_BOTH

inline float rsqrt(float x) { return rsqrtf(x); }
template <class T> double rsqrt(T whole) { return rsqrt((double)whole); }
inline void sincospif(float x, float *sine, float *cosine) {
    *sine = sinpif(x), *cosine = cospif(x);
}
inline void sincospi(double x, double *sine, double *cosine) {
    *sine = sinpi(x), *cosine = cospi(x);
}
inline float norm3df(float x, float y, float z) { return hypotf(hypotf(x, y), z); }
inline double norm3d(double x, double y, double z) { return hypot(hypot(x, y), z); }
inline float norm4df(float x, float y, float z, float w) { return hypotf(norm3df(x, y, z), w); }
inline float rnorm3df(float x, float y, float z) { return 1 / norm3df(x, y, z); }
inline float rhypotf(float x, float y) { return 1 / hypotf(x, y); }
inline double norm4d(double x, double y, double z, double w) { return hypot(norm3d(x, y, z), w); }
inline double rnorm3d(double x, double y, double z) { return 1 / norm3d(x, y, z); }
inline float rnorm4df(float x, float y, float z, float w) { return 1 / norm4df(x, y, z, w); }
inline double rnorm4d(double x, double y, double z, double w) { return 1 / norm4d(x, y, z, w); }
inline double rhypot(double x, double y) { return 1 / hypot(x, y); }
inline float normf(int count, const float *x) {
    return count > 0 ? hypotf(*x, normf(count - 1, x + 1)) : 0;
}
inline double norm(int count, const double *x) {
    return count > 0 ? hypot(*x, norm(count - 1, x + 1)) : 0;
}
inline float rnormf(int count, const float *x) { return 1 / normf(count, x); }
inline double rnorm(int count, const double *x) { return 1 / norm(count, x); }
inline float fdividef(float x, float y) { return x / y; }
inline float __fdividef(float x, float y) {
    return fabsf(y) > 0x1p126F ? x * copysignf(0, y) : x / y;
}
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }

/* The C library declares these names but does not define them. */
extern "C" {
inline float __sinf(float x) noexcept { return sinf(x); }
inline float __cosf(float x) noexcept { return cosf(x); }
inline float __tanf(float x) noexcept { return tanf(x); }
inline float __tanhf(float x) noexcept { return tanhf(x); }
inline void __sincosf(float x, float *sine, float *cosine) noexcept {
    *sine = sinf(x), *cosine = cosf(x);
}
inline float __expf(float x) noexcept { return expf(x); }
inline float __exp10f(float x) noexcept { return exp10f(x); }
inline float __logf(float x) noexcept { return logf(x); }
inline float __log2f(float x) noexcept { return log2f(x); }
inline float __log10f(float x) noexcept { return log10f(x); }
inline float __powf(float x, float y) noexcept { return (float)exp2(y * log2((double)x)); }
}

#define CUEMU_ARITHMETIC(T, prefix)                                                                \
    inline T __##prefix##add_rn(T x, T y) { return x + y; }                                        \
    inline T __##prefix##sub_rn(T x, T y) { return x - y; }                                        \
    inline T __##prefix##mul_rn(T x, T y) { return x * y; }                                        \
    inline T __##prefix##div_rn(T x, T y) { return x / y; }                                        \
    inline T __##prefix##rcp_rn(T x) { return 1 / x; }                                             \
    inline T __##prefix##sqrt_rn(T x) { return sqrt(x); }
CUEMU_ARITHMETIC(float, f)
CUEMU_ARITHMETIC(double, d)
#undef CUEMU_ARITHMETIC
inline float __frsqrt_rn(float x) { return (float)rsqrt((double)x); }
inline float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
inline double __fma_rn(double x, double y, double z) { return fma(x, y, z); }

namespace cuemu {
/* As on a GPU, a value out of range saturates. NaN gives 0 between types of 32 bits, and otherwise
 * the top bit. */
template <class To, class From> To saturate(From x, To least, To most) {
    if (isnan(x)) return sizeof(To) == 4 && sizeof x == 4 ? 0 : (To)(1ULL << (8 * sizeof(To) - 1));
    return x >= (From)most ? most : x <= (From)least ? least : (To)x;
}
} // namespace cuemu

#define CUEMU_TO_WHOLE(name, From, To, least, most)                                                \
    inline To name##_rn(From x) { return cuemu::saturate<To>(rint(x), least, most); }              \
    inline To name##_rz(From x) { return cuemu::saturate<To>(trunc(x), least, most); }             \
    inline To name##_ru(From x) { return cuemu::saturate<To>(ceil(x), least, most); }              \
    inline To name##_rd(From x) { return cuemu::saturate<To>(floor(x), least, most); }
CUEMU_TO_WHOLE(__float2int, float, int, -__INT_MAX__ - 1, __INT_MAX__)
CUEMU_TO_WHOLE(__double2int, double, int, -__INT_MAX__ - 1, __INT_MAX__)
CUEMU_TO_WHOLE(__float2uint, float, unsigned, 0, ~0U)
CUEMU_TO_WHOLE(__double2uint, double, unsigned, 0, ~0U)
CUEMU_TO_WHOLE(__float2ll, float, long long, -__LONG_LONG_MAX__ - 1, __LONG_LONG_MAX__)
CUEMU_TO_WHOLE(__double2ll, double, long long, -__LONG_LONG_MAX__ - 1, __LONG_LONG_MAX__)
CUEMU_TO_WHOLE(__float2ull, float, unsigned long long, 0, ~0ULL)
CUEMU_TO_WHOLE(__double2ull, double, unsigned long long, 0, ~0ULL)
#undef CUEMU_TO_WHOLE
inline float __ull2float_rn(unsigned long long x) { return (float)x; }
inline float __int2float_rn(int x) { return (float)x; }
inline float __uint2float_rn(unsigned x) { return (float)x; }
inline float __ll2float_rn(long long x) { return (float)x; }
inline float __double2float_rn(double x) { return (float)x; }
inline double __int2double_rn(int x) { return x; }
inline double __uint2double_rn(unsigned x) { return x; }
inline double __ll2double_rn(long long x) { return (double)x; }
inline double __ull2double_rn(unsigned long long x) { return (double)x; }
