/* The rungs from 6 on are in matrix/gemm, where the inverse can use them too. */
#include "gemm/gemm.h"
#include "tiled.h"

int pipelined_product(const float *d_a, const float *d_b, float *d_c, int width, int /*tile*/) {
    gemm_call call = gemm_square(d_a, d_b, d_c, width);
    return gemm_f32(&call);
}

/* A small product takes only as long as its launch, and the textbook's is the shortest. */
int tuned_product(const float *d_a, const float *d_b, float *d_c, int width, int /*tile*/) {
    return (width <= 64 ? textbook_product : pipelined_product)(d_a, d_b, d_c, width, 16);
}

static size_t workspace_bytes(int width) { return gemm_workspace_bytes(width, width, width); }

template <gemm_engine ENGINE> static const char *obstacle(int width) {
    return gemm_obstacle(ENGINE, width);
}

template <gemm_engine ENGINE>
static int product(const float *d_a, const float *d_b, float *d_c, int width, void *d_workspace) {
    gemm_call call = gemm_square(d_a, d_b, d_c, width);
    return gemm_f32_on(ENGINE, &call, d_workspace);
}

static const char *no_gain(int width) {
    return gemm_fastest(width, width, width) == GEMM_FP32 ? "the FP32 units are faster" : nullptr;
}

static int fastest(const float *d_a, const float *d_b, float *d_c, int width, void *d_workspace) {
    gemm_call call = gemm_square(d_a, d_b, d_c, width);
    return gemm_f32_on(gemm_fastest(width, width, width), &call, d_workspace);
}

const mat_tensor_product mma_product = {obstacle<GEMM_MMA>, workspace_bytes, product<GEMM_MMA>};
const mat_tensor_product wgmma_product = {obstacle<GEMM_WGMMA>, workspace_bytes,
                                          product<GEMM_WGMMA>};
const mat_tensor_product fastest_product = {no_gain, workspace_bytes, fastest};
