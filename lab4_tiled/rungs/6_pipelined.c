/* Rung 6: double buffering.
 * Rung 5 loads, waits, computes and waits again. Here the next tiles stream in while these are
 * used. The kernel is in matrix/gemm/product.cuh, where the inverse can use it too. */
#include "gemm/gemm.h"
#include "tiled.h"

int pipelined_product(const float *d_a, const float *d_b, float *d_c, int width, int tile) {
    (void)tile;
    gemm_call call = gemm_square(d_a, d_b, d_c, width);
    return gemm_f32(&call);
}
