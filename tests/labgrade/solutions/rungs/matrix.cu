/* A rung of lab 3 or 4 as a solution. The line before this one defines RUNG. */
#include "function_19.cuh"
#include "matexpr/kernels.h"

extern "C" mat_product RUNG;

static void multiply(const float *d_a, const float *d_b, float *d_c, int w) {
    RUNG(d_a, d_b, d_c, w, 16);
}
