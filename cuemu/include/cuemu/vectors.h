/* CUDA's vector types, with CUDA's sizes and alignments. */
#pragma once

#define CUEMU_VECTOR(Type, alignment, fields, parameters, ...)                                     \
    typedef struct __attribute__((aligned(alignment))) Type {                                      \
        fields;                                                                                    \
    } Type;                                                                                        \
    static inline Type make_##Type parameters {                                                    \
        Type made = {__VA_ARGS__};                                                                 \
        return made;                                                                               \
    }
#define CUEMU_VECTORS(name, T)                                                                     \
    CUEMU_VECTOR(name##1, sizeof(T), T x, (T x), x)                                                \
    CUEMU_VECTOR(name##2, 2 * sizeof(T), T x; T y, (T x, T y), x, y)                               \
    CUEMU_VECTOR(name##3, sizeof(T), T x; T y; T z, (T x, T y, T z), x, y, z)                      \
    CUEMU_VECTOR(name##4, sizeof(T) > 4 ? 16 : 4 * sizeof(T), T x; T y; T z;                       \
                 T w, (T x, T y, T z, T w), x, y, z, w)

CUEMU_VECTORS(char, signed char)
CUEMU_VECTORS(uchar, unsigned char)
CUEMU_VECTORS(short, short)
CUEMU_VECTORS(ushort, unsigned short)
CUEMU_VECTORS(int, int)
CUEMU_VECTORS(uint, unsigned)
CUEMU_VECTORS(long, long)
CUEMU_VECTORS(ulong, unsigned long)
CUEMU_VECTORS(longlong, long long)
CUEMU_VECTORS(ulonglong, unsigned long long)
CUEMU_VECTORS(float, float)
CUEMU_VECTORS(double, double)

/* Since CUDA 13, a vector of 32 bytes says how it is aligned. */
#define CUEMU_WIDE_VECTORS(name, T)                                                                \
    CUEMU_VECTOR(name##4_16a, 16, T x; T y; T z; T w, (T x, T y, T z, T w), x, y, z, w)            \
    CUEMU_VECTOR(name##4_32a, 32, T x; T y; T z; T w, (T x, T y, T z, T w), x, y, z, w)
CUEMU_WIDE_VECTORS(long, long)
CUEMU_WIDE_VECTORS(ulong, unsigned long)
CUEMU_WIDE_VECTORS(longlong, long long)
CUEMU_WIDE_VECTORS(ulonglong, unsigned long long)
CUEMU_WIDE_VECTORS(double, double)
#undef CUEMU_WIDE_VECTORS
#undef CUEMU_VECTORS
#undef CUEMU_VECTOR

typedef struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    constexpr dim3(unsigned nx = 1, unsigned ny = 1, unsigned nz = 1) : x(nx), y(ny), z(nz) {}
    constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
#endif
} dim3;
