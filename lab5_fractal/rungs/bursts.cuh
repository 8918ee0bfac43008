/* A burst is a run of steps with no test between them. Rungs 3 to 5 are built from bursts.
 *
 * Their kernels are templates, compiled once for each `Real`, float or double, and each STEP. */
#pragma once

#include "steps.cuh"

/* The power 2 has versions of its own. QUICK_SQUARE, for doubles, comes with rung 4. */
enum Step { ANY_POWER, SQUARE, QUICK_SQUARE };

/* The version of a template that suits a call. */
#define VERSION_OF(name, call)                                                                     \
    ((call)->precision == F32                                                                      \
         ? ((call)->power == 2 ? &name<float, SQUARE> : &name<float, ANY_POWER>)                   \
         : ((call)->power == 2 ? &name<double, SQUARE> : &name<double, ANY_POWER>))

/* Most pixels stop within the first few steps, and for them a whole burst would be wasted. */
constexpr uint32_t FIRST_STEPS = 8, BURST = 16;

/* A pixel on its way. `count` would be its result if z escaped now, and `index` is its place in the
 * picture, which has fewer than 2^32 pixels. */
template <class Real> struct Orbit {
    Complex<Real> z, c;
    uint32_t count, index;
};

template <class Real> __device__ Orbit<Real> start_orbit(const fractal_call &call, int x, int y) {
    complex_f64 p = point_of(call, x, y), z = first_z(call, p), c = constant_c(call, p);
    return {{(Real)z.re, (Real)z.im}, {(Real)c.re, (Real)c.im}, 1, (uint32_t)y * call.columns + x};
}

/* With |c| under 2, a point that has escaped can only run further away. So it is enough to test
 * after a burst, and to go through the last burst again if the test says yes. */
template <class Real> __device__ bool escape_is_final(const Orbit<Real> &orbit) {
    return norm(orbit.c) < Real(3.9);
}

/* Calls work(n) with a constant for the usual powers, so that their loops are unrolled. */
template <Step STEP, class Work>
__device__ __forceinline__ void with_known_power(int n, Work work) {
    if constexpr (STEP != ANY_POWER) work(2);
    else if (n == 3) work(3);
    else if (n == 4) work(4);
    else if (n == 5) work(5);
    else if (n == 6) work(6);
    else if (n == 7) work(7);
    else if (n == 8) work(8);
    else if (n == 9) work(9);
    else if (n == 10) work(10);
    else work(n);
}

/* Where z will be in LENGTH steps. */
template <uint32_t LENGTH, Step STEP, class Real>
__device__ __forceinline__ Complex<Real> burst(const fractal_call &call, const Orbit<Real> &orbit) {
    Complex<Real> z = orbit.z;
    with_known_power<STEP>(call.power, [&](int n) {
        if constexpr (STEP != ANY_POWER) {
#pragma unroll
            for (uint32_t i = 0; i < LENGTH; i++) z = escape_step(z, orbit.c, n);
        } else {
#pragma unroll 1
            for (uint32_t i = 0; i < LENGTH; i++) z = escape_step(z, orbit.c, n);
        }
    });
    return z;
}

/* Tests every step up to a count of `last`. True if the pixel is done, with its result in count. */
template <Step STEP, class Real>
__device__ __forceinline__ bool step_carefully(const fractal_call &call, Orbit<Real> &orbit,
                                               uint32_t last) {
    bool escaped;
    with_known_power<STEP>(call.power, [&](int n) {
        for (; !(escaped = has_escaped(orbit.z)) && orbit.count < last; orbit.count++)
            orbit.z = escape_step(orbit.z, orbit.c, n);
    });
    if (!escaped && orbit.count < call.iterations) return false;
    if (!escaped) orbit.count = 0;
    return true;
}
