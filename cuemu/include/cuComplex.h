/* CUDA's complex numbers, which are pairs. */
#pragma once

#include <math.h>

#include "cuda_runtime.h"

#define CUEMU_COMPLEX(Complex, T, f)                                                               \
    typedef T##2 Complex;                                                                          \
    static inline Complex make_##Complex(T real, T imaginary) {                                    \
        return make_##T##2(real, imaginary);                                                       \
    }                                                                                              \
    static inline T cuCreal##f(Complex z) { return z.x; }                                          \
    static inline T cuCimag##f(Complex z) { return z.y; }                                          \
    static inline T cuCabs##f(Complex z) { return hypot##f(z.x, z.y); }                            \
    static inline Complex cuConj##f(Complex z) { return make_##T##2(z.x, -z.y); }                  \
    static inline Complex cuCadd##f(Complex a, Complex b) {                                        \
        return make_##T##2(a.x + b.x, a.y + b.y);                                                  \
    }                                                                                              \
    static inline Complex cuCsub##f(Complex a, Complex b) {                                        \
        return make_##T##2(a.x - b.x, a.y - b.y);                                                  \
    }                                                                                              \
    static inline Complex cuCmul##f(Complex a, Complex b) {                                        \
        return make_##T##2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                          \
    }                                                                                              \
    static inline Complex cuCfma##f(Complex a, Complex b, Complex c) {                             \
        return cuCadd##f(cuCmul##f(a, b), c);                                                      \
    }                                                                                              \
    static inline Complex cuCdiv##f(Complex a, Complex b) {                                        \
        T scale = fabs##f(b.x) + fabs##f(b.y);                                                     \
        Complex unit = make_##T##2(b.x / scale, -b.y / scale), top = cuCmul##f(a, unit);           \
        T bottom = cuCmul##f(b, unit).x;                                                           \
        return make_##T##2(top.x / bottom, top.y / bottom);                                        \
    }
CUEMU_COMPLEX(cuFloatComplex, float, f)
CUEMU_COMPLEX(cuDoubleComplex, double, )
#undef CUEMU_COMPLEX

typedef cuFloatComplex cuComplex;
static inline cuComplex make_cuComplex(float real, float imaginary) {
    return make_float2(real, imaginary);
}
static inline cuDoubleComplex cuComplexFloatToDouble(cuComplex z) { return make_double2(z.x, z.y); }
static inline cuComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
    return make_float2((float)z.x, (float)z.y);
}
