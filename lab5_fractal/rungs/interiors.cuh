/* The savings of rung 4, which rung 5 keeps. None of them changes a count. */
#pragma once

#include "bursts.cuh"

/* The main cardioid and the disc beside it are most of the quadratic Mandelbrot set. The margin
 * keeps clear of their edges, where rounding could carry a point out. On the real axis from -2 to
 * 0, z stays between c and -c however it is rounded. */
template <Step STEP, class Real>
__device__ bool is_known_interior(const fractal_call &call, Complex<Real> c) {
    if (STEP == ANY_POWER || call.kind != MANDELBROT) return false;
    if (c.im == 0 && c.re >= -2 && c.re <= 0) return true;
    Real margin = sizeof(Real) == sizeof(float) ? Real(1e-5) : Real(1e-12);
    Real x = c.re - Real(0.25), y2 = c.im * c.im, q = x * x + y2;
    return q * (q + x) < y2 / 4 - margin || (c.re + 1) * (c.re + 1) + y2 < Real(0.0625) - margin;
}

/* An orbit that returns to the very same z repeats for ever. The z to look for is renewed at
 * doubling intervals, which finds a cycle of any length (Brent's method). */
template <class Real> struct CycleWatch {
    Complex<Real> seen;
    uint32_t renew_at; /* 0 while nothing has been seen */

    __device__ bool has_returned(const Orbit<Real> &orbit) {
        bool returned = renew_at > 0 && orbit.z.re == seen.re && orbit.z.im == seen.im;
        if (orbit.count >= renew_at) seen = orbit.z, renew_at = 2 * orbit.count;
        return returned;
    }
};

/* z^2 + c with three f64 instructions, not four. One of those takes two turns and an integer one
 * takes one, so this finds half of the next z.im, and doubles it by adding 1 to the exponent. On
 * the real axis z.im is left at 0. Elsewhere a 0 would become 2^-1022, which the next sum with c.im
 * loses again. */
template <uint32_t LENGTH>
__device__ __forceinline__ complex_f64 quick_burst(complex_f64 z, complex_f64 c) {
    double half_c = 0.5 * c.im;
    unsigned doubling = (unsigned)__double2hiint(c.im) << 1 ? 1U << 20 : 0;
#pragma unroll
    for (uint32_t i = 0; i < LENGTH; i++) {
        double half = fma(z.re, z.im, half_c);
        z.re = fma(z.re, z.re, fma(-z.im, z.im, c.re));
        z.im = __hiloint2double((int)((unsigned)__double2hiint(half) + doubling),
                                __double2loint(half));
    }
    return z;
}

/* That needs c.im to be far above 2^-1022, or z.im to be 0 throughout, as on the real axis. */
inline bool allows_quick_squares(const fractal_call *call) {
    if (call->precision != F64 || call->power != 2) return false;
    if (call->kind == JULIA) return fabs(call->c_im) > 1e-100;
    return call->pixel > 1e-100 && (call->center_im == 0 || fabs(call->center_im) > 1e-100);
}

/* Takes a burst, and keeps it unless the pixel escapes in it or runs out of iterations. */
template <uint32_t LENGTH, Step STEP, class Real>
__device__ __forceinline__ bool try_burst(const fractal_call &call, Orbit<Real> &orbit) {
    Complex<Real> ahead;
    if constexpr (STEP == QUICK_SQUARE) ahead = quick_burst<LENGTH>(orbit.z, orbit.c);
    else ahead = burst<LENGTH, STEP>(call, orbit);
    bool kept = !has_escaped(ahead) && orbit.count + LENGTH <= call.iterations;
    if (kept) orbit.z = ahead, orbit.count += LENGTH;
    return kept;
}

/* True if the pixel needs more. Otherwise its count has been stored. */
template <Step STEP, class Real>
__device__ __forceinline__ bool take_first_steps(const fractal_call &call, Orbit<Real> &orbit) {
    bool goes_on = false;
    if (is_known_interior<STEP>(call, orbit.c)) orbit.count = 0;
    else if (escape_is_final(orbit) && try_burst<FIRST_STEPS, STEP>(call, orbit)) goes_on = true;
    else step_carefully<STEP>(call, orbit, call.iterations);
    if (!goes_on) store_escape(call, orbit.index, orbit.count, orbit.z);
    return goes_on;
}

/* For a pixel whose end lies within one burst. Halving finds it with four tests, and by the same
 * path in every lane. */
template <Step STEP, class Real>
__device__ __forceinline__ void take_last_steps(const fractal_call &call, Orbit<Real> orbit) {
    static_assert(BURST == 16);
    try_burst<8, STEP>(call, orbit);
    try_burst<4, STEP>(call, orbit);
    try_burst<2, STEP>(call, orbit);
    try_burst<1, STEP>(call, orbit);
    if (call.d_ends) orbit.z = escape_step(orbit.z, orbit.c, STEP == ANY_POWER ? call.power : 2);
    store_escape(call, orbit.index, orbit.count < call.iterations ? orbit.count + 1 : 0, orbit.z);
}
