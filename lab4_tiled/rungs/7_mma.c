/* Rung 7: tensor cores.
 * Rung 6 keeps the FP32 units nearly full, so the next gain needs other units. Tensor cores are far
 * faster, but on 16-bit floats. Read split.cuh and then mma.cu, in matrix/gemm. */
#include "gemm/gemm.h"
#include "tiled.h"

static const char *obstacle(int width) { return gemm_obstacle(GEMM_MMA, width); }

static size_t workspace_bytes(int width) { return gemm_workspace_bytes(width, width, width); }

static int product(const float *d_a, const float *d_b, float *d_c, int width, void *d_workspace) {
    gemm_call call = gemm_square(d_a, d_b, d_c, width);
    return gemm_f32_on(GEMM_MMA, &call, d_workspace);
}

const mat_tensor_product mma_product = {obstacle, workspace_bytes, product};
