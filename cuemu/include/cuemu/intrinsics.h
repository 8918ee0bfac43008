/* Device functions that the C library lacks. Like nvcc, this brings in the usual headers. */
#pragma once

#include <initializer_list>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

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

/* On a card, -0 is less than 0. */
#define CUEMU_MIN_MAX(Result, A, B)                                                                \
    inline Result min(A a, B b) {                                                                  \
        return a == b ? (signbit(a) ? a : b) : fmin((Result)a, (Result)b);                         \
    }                                                                                              \
    inline Result max(A a, B b) {                                                                  \
        return a == b ? (signbit(a) ? b : a) : fmax((Result)a, (Result)b);                         \
    }
CUEMU_MIN_MAX(float, float, float)
CUEMU_MIN_MAX(double, double, double)
CUEMU_MIN_MAX(double, float, double)
CUEMU_MIN_MAX(double, double, float)
#undef CUEMU_MIN_MAX

inline long long llmin(long long a, long long b) { return min(a, b); }
inline long long llmax(long long a, long long b) { return max(a, b); }
inline unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
inline unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }
inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }

inline int __mul24(int x, int y) {
    return (int)((long long)((int)((unsigned)x << 8) >> 8) * ((int)((unsigned)y << 8) >> 8));
}
inline unsigned __umul24(unsigned x, unsigned y) { return (x & 0xFFFFFF) * (y & 0xFFFFFF); }
inline int __mulhi(int x, int y) { return (int)((long long)x * y >> 32); }
inline unsigned __umulhi(unsigned x, unsigned y) {
    return (unsigned)((unsigned long long)x * y >> 32);
}
inline long long __mul64hi(long long x, long long y) {
    return (long long)((__int128_t)x * y >> 64);
}
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
    return (unsigned long long)((__uint128_t)x * y >> 64);
}
inline int __hadd(int x, int y) { return (int)(((long long)x + y) >> 1); }
inline int __rhadd(int x, int y) { return (int)(((long long)x + y + 1) >> 1); }
inline unsigned __uhadd(unsigned x, unsigned y) { return (unsigned)((0ULL + x + y) >> 1); }
inline unsigned __urhadd(unsigned x, unsigned y) { return (unsigned)((1ULL + x + y) >> 1); }
inline unsigned __sad(int x, int y, unsigned sum) {
    return (unsigned)max(x, y) - (unsigned)min(x, y) + sum;
}
inline unsigned __usad(unsigned x, unsigned y, unsigned sum) { return max(x, y) - min(x, y) + sum; }
inline int __dp4a(int x, int y, int sum) {
    for (int shift = 0; shift < 32; shift += 8)
        sum += (signed char)(x >> shift) * (signed char)(y >> shift);
    return sum;
}
inline unsigned __dp4a(unsigned x, unsigned y, unsigned sum) {
    for (int shift = 0; shift < 32; shift += 8) sum += (x >> shift & 0xFF) * (y >> shift & 0xFF);
    return sum;
}
inline int __dp4a(char4 x, char4 y, int sum) {
    return sum + x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;
}
inline unsigned __dp4a(uchar4 x, uchar4 y, unsigned sum) {
    return sum + x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;
}
inline unsigned long long __brevll(unsigned long long x) {
    unsigned long long reversed = 0;
    for (int bit = 0; bit < 64; bit++) reversed |= (x >> bit & 1) << (63 - bit);
    return reversed;
}
inline unsigned __brev(unsigned x) { return (unsigned)(__brevll(x) >> 32); }
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned choices) {
    unsigned long long both = (unsigned long long)high << 32 | low;
    unsigned chosen = 0;
    for (int i = 0; i < 4; i++)
        chosen |= (unsigned)(both >> 8 * (choices >> 4 * i & 7) & 0xFF) << 8 * i;
    return chosen;
}

/* In nanoseconds, as if the card ran at 1 GHz. */
long long clock64();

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
inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
    return shift < 32 ? __funnelshift_l(low, high, shift) : low;
}
inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
    return shift < 32 ? __funnelshift_r(low, high, shift) : high;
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
namespace cuemu {
template <class T> constexpr bool is_vector(const T *, decltype(T::x) * = nullptr) { return true; }
constexpr bool is_vector(const volatile void *) { return false; }
} // namespace cuemu
template <class T> T __ldg(const T *address) {
    static_assert(!__is_class(T) || cuemu::is_vector((const T *)nullptr),
                  "cuemu: __ldg reads a number or one of CUDA's vectors");
    return *address;
}
template <class T> T __ldca(const T *address) { return *address; }
template <class T> T __ldcs(const T *address) { return *address; }
template <class T> T __ldcg(const T *address) { return *address; }
template <class T> T __ldlu(const T *address) { return *address; }
template <class T> T __ldcv(const T *address) { return *address; }
template <class T> void __stcs(T *address, T value) { *address = value; }
template <class T> void __stcg(T *address, T value) { *address = value; }
template <class T> void __stwb(T *address, T value) { *address = value; }
template <class T> void __stwt(T *address, T value) { *address = value; }
#ifndef __clang__
inline void __builtin_assume(bool /*is_true*/) {}
#endif
