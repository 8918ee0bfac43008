/* Choosing between the FP32 units and the tensor cores. */
#include "split.cuh"

const char *gemm_obstacle(gemm_engine engine, int k) {
    if (engine == GEMM_FP32) return nullptr;
    /* Asking takes a microsecond, and a lab keeps to one card. */
    static const char *const of_mma = gemm::mma_obstacle(), *const of_wgmma =
                                                                gemm::wgmma_obstacle();
    if (const char *lack = engine == GEMM_MMA ? of_mma : of_wgmma) return lack;
    return k < GEMM_LEAST_TENSOR_DEPTH ? "below W = 256, halves are less accurate than FP32"
                                       : nullptr;
}

/* By NVIDIA's data sheets, the graphics cards from Ampere on multiply halves only 2 to 4 times as
 * fast as floats. That does not pay for three products. */
static bool has_fast_tensor_cores() {
    int major = gemm::card_attribute(cudaDevAttrComputeCapabilityMajor);
    return major == 8 ? gemm::card_attribute(cudaDevAttrComputeCapabilityMinor) == 0 : major < 12;
}

/* Splitting takes two more launches, and a tile of C keeps only one SM busy. */
gemm_engine gemm_fastest(int m, int n, int k) {
    double work = (double)m * n * k;
    if (work < 1.5e8 || m < gemm::TILE_LINES || n < gemm::TILE_LINES) return GEMM_FP32;
    if (!gemm_obstacle(GEMM_WGMMA, k)) return GEMM_WGMMA;
    return work >= 2e9 && !gemm_obstacle(GEMM_MMA, k) && has_fast_tensor_cores() ? GEMM_MMA
                                                                                 : GEMM_FP32;
}

/* Only the device finds out whether anything needs repair, so that kernel is always launched. */
int gemm_f32_on(gemm_engine engine, const gemm_call *call, void *d_workspace) {
    bool fills_a_patch = call->m >= gemm::PATCH_ROWS && call->n >= gemm::TILE_LINES;
    if (engine == GEMM_FP32 || !fills_a_patch || call->d_only_if) return gemm_f32(call);
    gemm::Split split;
    if (int status = gemm::split_operands(*call, d_workspace, &split)) return status;
    if (int status =
            engine == GEMM_MMA ? gemm::multiply_by_mma(split) : gemm::multiply_by_wgmma(split))
        return status;
    return gemm::repair(split);
}
