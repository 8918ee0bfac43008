/* The iterations, in one shape so that every kernel is written once:
 *
 *   start(x, y)    a pixel's Point        step(point)    one iteration
 *   stops(point)   the test               end(point)     what the colours need of its last z
 *
 * Every multiply-add is written as fma. The compiler then has no choice to make, so all rungs round
 * alike and give the same counts. */
#pragma once

#include <math.h>

#include "cuda_try.h"
#include "fractal.h"

template <class Real> struct Complex { Real re, im; };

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

/* How many pixels element [y][x] lies from the centre. */
inline __device__ Complex<double> offset_of(const fractal_call &call, int x, int y) {
    return {double(x * call.stride - call.half_width),
            double(y * call.stride + call.first_row - call.half_height)};
}

template <class Real> __device__ Complex<Real> point_of(const fractal_call &call, int x, int y) {
    Complex<double> offset = offset_of(call, x, y);
    return {(Real)fma(offset.re, call.pixel, call.center_re),
            (Real)fma(offset.im, call.pixel, call.center_im)};
}

/* z = z^n + c, for the Mandelbrot and Julia sets. */
template <class R, bool IS_QUADRATIC> struct Escape {
    using Real = R;
    static constexpr bool ESCAPES = true, QUADRATIC = IS_QUADRATIC;
    struct Point {
        Complex<Real> z, c;
    };

    static __device__ Point start(const fractal_call &call, int x, int y) {
        Complex<Real> p = point_of<Real>(call, x, y);
        return call.kind == JULIA ? Point{p, {(Real)call.c_re, (Real)call.c_im}} : Point{{0, 0}, p};
    }
    static __device__ __forceinline__ void step(const fractal_call &, Point &p, int n) {
        if (QUADRATIC) p.z = square_add(p.z, p.c);
        else if (n % 2 == 0) p.z = square_add(to_power(p.z, n / 2), p.c);
        else p.z = multiply_add(to_power(p.z, n - 1), p.z, p.c);
    }
    /* Written so that NaN stops too. */
    static __device__ __forceinline__ bool stops(const Point &p, int /*n*/) {
        return !(norm(p.z) <= 4);
    }
    static __device__ float2 end(const Point &p, int /*n*/) {
        return make_float2((float)p.z.re, (float)p.z.im);
    }
};

/* Newton's method for z^n = 1. */
template <class R> struct Newton {
    using Real = R;
    static constexpr bool ESCAPES = false, QUADRATIC = false;
    using Point = Complex<Real>;

    static __device__ Point start(const fractal_call &call, int x, int y) {
        return point_of<Real>(call, x, y);
    }

    /* z - (z^n - 1) / (n z^(n-1)) is ((n - 1) z + (1/z)^(n-1)) / n. A point near 0 is thrown far
     * out, and in this form its powers cannot overflow on the way back. */
    static __device__ __forceinline__ void step(const fractal_call &, Point &z, int n) {
        Real scale = 1 / norm(z), share = Real(1) / Real(n);
        Point w = to_power(Point{z.re * scale, -z.im * scale}, n - 1);
        z = {fma(z.re, Real(n - 1), w.re) * share, fma(z.im, Real(n - 1), w.im) * share};
    }
    static __device__ __forceinline__ Real miss(Point z, int n) {
        return norm(multiply_add(to_power(z, n - 1), z, Point{-1, 0}));
    }
    static __device__ __forceinline__ bool stops(Point z, int n) { return miss(z, n) < Real(1e-8); }
    static __device__ float2 end(Point z, int n) {
        return make_float2((float)miss(z, n), atan2f((float)z.im, (float)z.re));
    }
};

/* Past the reach of a double, by perturbation. The centre's orbit Z comes from the host in full
 * precision, and a pixel follows only its small offset d from it: d = (2 Z + d) d + dc. */
struct Deep {
    using Real = double;
    static constexpr bool ESCAPES = false, QUADRATIC = true;
    struct Point {
        Complex<double> z, d, dc;
        uint32_t place; /* in the orbit */
    };

    static __device__ Point start(const fractal_call &call, int x, int y) {
        Complex<double> offset = offset_of(call, x, y);
        return {{0, 0}, {0, 0}, {offset.re * call.pixel, offset.im * call.pixel}, 0};
    }
    static __device__ void step(const fractal_call &call, Point &p, int /*n*/) {
        const double2 *orbit = (const double2 *)call.d_orbit;
        double2 now = orbit[p.place], next = orbit[++p.place];
        p.d = multiply_add({fma(2.0, now.x, p.d.re), fma(2.0, now.y, p.d.im)}, p.d, p.dc);
        p.z = {next.x + p.d.re, next.y + p.d.im};
        /* Once z is nearer to 0 than to the orbit, the orbit's start is the better guide. Sizes are
         * compared unsquared, since squares of offsets this small would underflow. */
        if (fabs(p.z.re) + fabs(p.z.im) < fabs(p.d.re) + fabs(p.d.im) ||
            p.place == call.orbit_length - 1)
            p.d = p.z, p.place = 0;
    }
    static __device__ bool stops(const Point &p, int /*n*/) { return !(norm(p.z) <= 4); }
    static __device__ float2 end(const Point &p, int /*n*/) {
        return make_float2((float)p.z.re, (float)p.z.im);
    }
};

/* Iterates from `point`, whose count would be `count` if it stopped now. 0 if it never stops. */
template <class Map>
__device__ __forceinline__ uint32_t count_from(const fractal_call &call, typename Map::Point &point,
                                               uint32_t count, int n) {
    for (; !Map::stops(point, n); count++) {
        if (count == call.iterations) return 0;
        Map::step(call, point, n);
    }
    return count;
}

template <class Map>
__device__ void store(const fractal_call &call, size_t i, uint32_t count,
                      const typename Map::Point &point) {
    call.d_counts[i] = count;
    if (call.d_ends)
        ((float2 *)call.d_ends)[i] = count ? Map::end(point, call.power) : make_float2(0, 0);
}

template <class Launcher, class Real> int dispatch_map(const fractal_call &call) {
    if (call.kind == NEWTON) return Launcher::template run<Newton<Real>>(call);
    if (call.power == 2) return Launcher::template run<Escape<Real, true>>(call);
    return Launcher::template run<Escape<Real, false>>(call);
}

/* Calls Launcher::run<Map> for the call's iteration. */
template <class Launcher> int dispatch(const fractal_call &call) {
    if (call.precision == DEEP) return Launcher::template run<Deep>(call);
    return call.precision == F32 ? dispatch_map<Launcher, float>(call)
                                 : dispatch_map<Launcher, double>(call);
}
