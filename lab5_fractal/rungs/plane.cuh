/* From a pixel to the complex numbers that it stands for. */
#pragma once

#include "complex.cuh"
#include "cuda_try.h"
#include "fractal.h"

/* How many pixels element [y][x] lies from the centre. */
inline __device__ complex_f64 offset_of(const fractal_call &call, int x, int y) {
    return {double(x * call.stride - call.half_width),
            double(y * call.stride + call.first_row - call.half_height)};
}

/* The number p that element [y][x] stands for. */
inline __device__ complex_f64 point_of(const fractal_call &call, int x, int y) {
    complex_f64 offset = offset_of(call, x, y);
    return {fma(offset.re, call.pixel, call.center_re), fma(offset.im, call.pixel, call.center_im)};
}

/* The c of z^n + c. */
inline __device__ complex_f64 constant_c(const fractal_call &call, complex_f64 p) {
    return call.kind == JULIA ? complex_f64{call.c_re, call.c_im} : p;
}
