/* Rung 8: Hopper's tensor cores and its copy engine.
 * In rung 7 the threads spend most of their instructions moving operands. Here the hardware moves
 * them. The kernel is in matrix/gemm/wgmma.cu. */
#include "gemm/gemm.h"
#include "tiled.h"

static const char *obstacle(int width) { return gemm_obstacle(GEMM_WGMMA, width); }

static size_t workspace_bytes(int width) { return gemm_workspace_bytes(width, width, width); }

static int product(const float *d_a, const float *d_b, float *d_c, int width, void *d_workspace) {
    gemm_call call = gemm_square(d_a, d_b, d_c, width);
    return gemm_f32_on(GEMM_WGMMA, &call, d_workspace);
}

const mat_tensor_product wgmma_product = {obstacle, workspace_bytes, product};
