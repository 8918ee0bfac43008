/* Device functions that the C library lacks. Like nvcc, this brings in the usual C headers. */
#pragma once

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CUEMU_MIN_MAX(Result, A, B)                                                                \
    inline Result min(A a, B b) { return (Result)b < (Result)a ? (Result)b : (Result)a; }          \
    inline Result max(A a, B b) { return (Result)a < (Result)b ? (Result)b : (Result)a; }
#define CUEMU_MIXED_MIN_MAX(T)                                                                     \
    CUEMU_MIN_MAX(T, T, T)                                                                         \
    CUEMU_MIN_MAX(unsigned T, unsigned T, unsigned T)                                              \
    CUEMU_MIN_MAX(unsigned T, T, unsigned T)                                                       \
    CUEMU_MIN_MAX(unsigned T, unsigned T, T)
CUEMU_MIXED_MIN_MAX(int)
CUEMU_MIXED_MIN_MAX(long)
CUEMU_MIXED_MIN_MAX(long long)
#undef CUEMU_MIXED_MIN_MAX
#undef CUEMU_MIN_MAX

inline float min(float a, float b) { return fminf(a, b); }
inline float max(float a, float b) { return fmaxf(a, b); }
inline double min(double a, double b) { return fmin(a, b); }
inline double max(double a, double b) { return fmax(a, b); }

inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
inline float __fdividef(float x, float y) { return x / y; }

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __clz(int x) { return x ? __builtin_clz((unsigned)x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll((unsigned long long)x) : 64; }

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return (unsigned)(((unsigned long long)high << 32 | low) << (shift & 31) >> 32);
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return (unsigned)(((unsigned long long)high << 32 | low) >> (shift & 31));
}

inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }

inline int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return (int)__double_as_longlong(x); }
inline double __hiloint2double(int high, int low) {
    return __builtin_bit_cast(double, (unsigned long long)(unsigned)high << 32 | (unsigned)low);
}

/* Cache hints mean nothing here. */
template <class T> T __ldg(const T *address) { return *address; }
template <class T> T __ldcs(const T *address) { return *address; }
template <class T> T __ldcg(const T *address) { return *address; }
template <class T> void __stcs(T *address, T value) { *address = value; }
