/* Complex numbers of floats or of doubles. Each function serves both: `Real` stands for whichever
 * type its arguments hold.
 *
 * Every multiply-add is written as fma. The compiler then has no choice to make, so all rungs round
 * alike and give the same counts. */
#pragma once

#include <math.h>

template <class Real> struct Complex { Real re, im; };
typedef Complex<float> complex_f32;
typedef Complex<double> complex_f64;

inline __device__ complex_f32 to_f32(complex_f64 z) { return {(float)z.re, (float)z.im}; }

/* |z|^2 */
template <class Real> __device__ Real norm(Complex<Real> z) { return fma(z.re, z.re, z.im * z.im); }

/* a b + c */
template <class Real>
__device__ Complex<Real> multiply_add(Complex<Real> a, Complex<Real> b, Complex<Real> c) {
    return {fma(a.re, b.re, fma(-a.im, b.im, c.re)), fma(a.re, b.im, fma(a.im, b.re, c.im))};
}

/* z^2 + c, in four instructions. */
template <class Real> __device__ Complex<Real> square_add(Complex<Real> z, Complex<Real> c) {
    return {fma(z.re, z.re, fma(-z.im, z.im, c.re)), fma(z.re + z.re, z.im, c.im)};
}

/* By squaring, for n from 1 to 127. */
template <class Real> __device__ __forceinline__ Complex<Real> to_power(Complex<Real> z, int n) {
    Complex<Real> p = z;
    for (int bit = n >= 64   ? 32
                   : n >= 32 ? 16
                   : n >= 16 ? 8
                   : n >= 8  ? 4
                   : n >= 4  ? 2
                             : n / 2;
         bit > 0; bit /= 2) {
        p = {fma(p.re, p.re, -(p.im * p.im)), (p.re + p.re) * p.im};
        if (n & bit) p = {fma(p.re, z.re, -(p.im * z.im)), fma(p.re, z.im, p.im * z.re)};
    }
    return p;
}
