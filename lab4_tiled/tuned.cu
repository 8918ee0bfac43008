/* Rung 6 is in common/gemm, where the inverse can use it too. */
#include "gemm/gemm.h"
#include "tiled.h"

int tuned_product(const float *d_a, const float *d_b, float *d_c, int width, int /*tile*/) {
    gemm_call call = gemm_square(d_a, d_b, d_c, width);
    return gemm_f32(&call);
}
