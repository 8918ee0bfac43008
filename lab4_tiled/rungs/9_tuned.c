/* Rung 9: the fastest of the others.
 * Which one that is depends on the card and on the size. matrix/gemm/engines.cu decides whether
 * tensor cores pay; if not, or if their workspace does not fit, tuned_product runs. */
#include "gemm/gemm.h"
#include "tiled.h"

static const char *obstacle(int width) {
    return gemm_fastest(width, width, width) == GEMM_FP32 ? "the FP32 units are faster" : NULL;
}

static size_t workspace_bytes(int width) { return gemm_workspace_bytes(width, width, width); }

static int product(const float *d_a, const float *d_b, float *d_c, int width, void *d_workspace) {
    gemm_call call = gemm_square(d_a, d_b, d_c, width);
    return gemm_f32_on(gemm_fastest(width, width, width), &call, d_workspace);
}

const mat_tensor_product fastest_product = {obstacle, workspace_bytes, product};

/* A small product takes only as long as its launch, and the textbook's is the shortest. */
int tuned_product(const float *d_a, const float *d_b, float *d_c, int width, int tile) {
    if (width <= 64) return textbook_product(d_a, d_b, d_c, width, 16);
    return pipelined_product(d_a, d_b, d_c, width, tile);
}
