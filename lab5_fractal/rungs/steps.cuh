/* Where each kind of fractal starts, its step, and its test. Every rung uses these. */
#pragma once

#include "plane.cuh"

/* The Mandelbrot and Julia sets: z = z^n + c, until z escapes from the circle of radius 2. */

inline __device__ complex_f64 first_z(const fractal_call &call, complex_f64 p) {
    return call.kind == JULIA ? p : complex_f64{0, 0};
}

template <class Real>
__device__ __forceinline__ Complex<Real> escape_step(Complex<Real> z, Complex<Real> c, int n) {
    if (n % 2 == 0) return square_add(to_power(z, n / 2), c);
    return multiply_add(to_power(z, n - 1), z, c);
}

/* Written so that NaN escapes too. */
template <class Real> __device__ bool has_escaped(Complex<Real> z) { return !(norm(z) <= 4); }

/* The colours need the last z. */
template <class Real>
__device__ void store_escape(const fractal_call &call, size_t i, uint32_t count, Complex<Real> z) {
    call.d_counts[i] = count;
    if (call.d_ends)
        ((float2 *)call.d_ends)[i] =
            count ? make_float2((float)z.re, (float)z.im) : make_float2(0, 0);
}

/* Newton's method for z^n = 1. */

/* z - (z^n - 1) / (n z^(n-1)) is ((n - 1) z + (1/z)^(n-1)) / n. A point near 0 is thrown far out,
 * and in this form its powers cannot overflow on the way back. */
template <class Real> __device__ __forceinline__ Complex<Real> newton_step(Complex<Real> z, int n) {
    Real scale = 1 / norm(z), share = Real(1) / Real(n);
    Complex<Real> w = to_power(Complex<Real>{z.re * scale, -z.im * scale}, n - 1);
    return {fma(z.re, Real(n - 1), w.re) * share, fma(z.im, Real(n - 1), w.im) * share};
}

/* |z^n - 1|^2 */
template <class Real> __device__ __forceinline__ Real residual(Complex<Real> z, int n) {
    return norm(multiply_add(to_power(z, n - 1), z, Complex<Real>{-1, 0}));
}

template <class Real> __device__ __forceinline__ bool is_root(Complex<Real> z, int n) {
    return residual(z, n) < Real(1e-8);
}

/* The colours need to know how near z came, and to which root. */
template <class Real>
__device__ void store_newton(const fractal_call &call, size_t i, uint32_t count, Complex<Real> z) {
    call.d_counts[i] = count;
    if (call.d_ends)
        ((float2 *)call.d_ends)[i] =
            count ? make_float2((float)residual(z, call.power), atan2f((float)z.im, (float)z.re))
                  : make_float2(0, 0);
}

/* Deep zoom, past the reach of a double. The host computes the centre's orbit Z in full precision,
 * and a pixel follows only its small offset d from that: d = (2 Z + d) d + dc. */

typedef struct {
    complex_f64 z, d, dc;
    uint32_t place; /* in the centre's orbit */
} deep_orbit;

inline __device__ deep_orbit deep_start(const fractal_call &call, int x, int y) {
    complex_f64 offset = offset_of(call, x, y);
    return {{0, 0}, {0, 0}, {offset.re * call.pixel, offset.im * call.pixel}, 0};
}

inline __device__ deep_orbit deep_step(const fractal_call &call, deep_orbit o) {
    const double2 *centre = (const double2 *)call.d_orbit;
    double2 now = centre[o.place], next = centre[++o.place];
    o.d = multiply_add({fma(2.0, now.x, o.d.re), fma(2.0, now.y, o.d.im)}, o.d, o.dc);
    o.z = {next.x + o.d.re, next.y + o.d.im};
    /* Once z is nearer to 0 than to the orbit, the orbit's start is the better guide. Sizes are
     * compared unsquared, since squares of offsets this small would underflow. */
    if (fabs(o.z.re) + fabs(o.z.im) < fabs(o.d.re) + fabs(o.d.im) ||
        o.place == call.orbit_length - 1)
        o.d = o.z, o.place = 0;
    return o;
}
