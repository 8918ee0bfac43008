/* Ways to do less work without changing a count. */
#pragma once

#include "maps.cuh"

/* Most pixels stop within a few steps, and for them a burst would be wasted. */
constexpr uint32_t CAREFUL_STEPS = 8, BURST = 16;

/* Calls work(n) with a constant for the usual powers, so that their loops are unrolled. */
template <class Map, class Work>
__device__ __forceinline__ void with_known_power(int n, Work work) {
    if constexpr (Map::QUADRATIC) work(2);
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

/* With |c| under 2, a point that has escaped can only run further away. So it is enough to test
 * after a burst of steps, and to go through the last burst again if the test says yes. */
template <class Map> __device__ bool escape_is_final(const typename Map::Point &p) {
    return norm(p.c) < typename Map::Real(3.9);
}

template <class Map, uint32_t STEPS>
__device__ __forceinline__ void burst(const fractal_call &call, typename Map::Point &point) {
    with_known_power<Map>(call.power, [&](int n) {
        if constexpr (Map::QUADRATIC) {
#pragma unroll
            for (uint32_t i = 0; i < STEPS; i++) Map::step(call, point, n);
        } else {
#pragma unroll 1
            for (uint32_t i = 0; i < STEPS; i++) Map::step(call, point, n);
        }
    });
}

/* Tests every step up to a count of `last`. True if the pixel is done; `count` is then its result.
 */
template <class Map>
__device__ __forceinline__ bool step_carefully(const fractal_call &call, typename Map::Point &point,
                                               uint32_t &count, uint32_t last) {
    bool stopped;
    with_known_power<Map>(call.power, [&](int n) {
        for (; !(stopped = Map::stops(point, n)) && count < last; count++)
            Map::step(call, point, n);
    });
    if (!stopped && count < call.iterations) return false;
    if (!stopped) count = 0;
    return true;
}

/* A root lies on the unit circle, so the costly test can wait until z is near it. NaN, which is
 * what z = 0 leads to, never gets there. */
template <class Map>
__device__ uint32_t count_newton(const fractal_call &call, typename Map::Point &z) {
    using Real = typename Map::Real;
    uint32_t count = 1;
    with_known_power<Map>(call.power, [&](int n) {
        for (;; count++) {
            Real from_circle = fabs(norm(z) - 1);
            if (from_circle < Real(1e-3) && Map::stops(z, n)) return;
            if (count == call.iterations || isnan(from_circle)) break;
            Map::step(call, z, n);
        }
        count = 0;
    });
    return count;
}

/* The main cardioid and the disc beside it are most of the quadratic Mandelbrot set. The margin
 * keeps clear of their edges, where rounding could carry a point out. */
template <class Map>
__device__ bool is_known_interior(const fractal_call &call, const typename Map::Point &p) {
    using Real = typename Map::Real;
    if (!Map::QUADRATIC || call.kind != MANDELBROT) return false;
    Real margin = sizeof(Real) == sizeof(float) ? Real(1e-5) : Real(1e-12);
    Real x = p.c.re - Real(0.25), y2 = p.c.im * p.c.im, q = x * x + y2;
    return q * (q + x) < y2 / 4 - margin ||
           (p.c.re + 1) * (p.c.re + 1) + y2 < Real(0.0625) - margin;
}

/* An orbit that returns to the very same z repeats for ever. The z to look for is renewed at
 * doubling intervals, which finds a cycle of any length (Brent's method). */
template <class Real> struct CycleWatch {
    Complex<Real> seen;
    uint32_t renew_at; /* 0 while nothing has been seen */

    __device__ bool has_returned(Complex<Real> z, uint32_t count) {
        bool returned = renew_at > 0 && z.re == seen.re && z.im == seen.im;
        if (count >= renew_at) seen = z, renew_at = 2 * count;
        return returned;
    }
};

/* For the iterations that have no bursts. */
template <class Map>
__device__ uint32_t count_without_bursts(const fractal_call &call, typename Map::Point &point) {
    if constexpr (Map::QUADRATIC) return count_from<Map>(call, point, 1, 2);
    else return count_newton<Map>(call, point);
}
