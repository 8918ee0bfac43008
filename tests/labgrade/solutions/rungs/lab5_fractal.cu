/* A rung as a solution of variant 1. The line before this one defines RUNG. */
#include "fractal.h"

extern "C" int solve(uint32_t *d_counts, int width, int height, double center_re, double center_im,
                     double span, uint32_t iterations) {
    fractal_call call = {MANDELBROT, F64, 2, iterations};
    call.center_re = center_re, call.center_im = center_im, call.pixel = span / width;
    call.columns = width, call.rows = height, call.stride = 1;
    call.half_width = width / 2, call.half_height = height / 2;
    call.d_counts = d_counts;
    cudaMalloc(&call.d_ticket, 256);
    cudaMemset(call.d_ticket, 0, 256);
    int status = RUNG(&call);
    cudaFree(call.d_ticket);
    return status;
}
