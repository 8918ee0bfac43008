/* The tuned matrix product. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A row-major matrix on the device, with rows `stride` floats apart. */
typedef struct {
    const float *d_values;
    size_t stride;
} gemm_operand;

/* C = A B, where A is m x k and B is k x n, all at least 1. C overlaps neither. Each element is
 * summed in order of k with fused multiply-adds, so the bits depend on neither tiles nor card.
 * Returns CUDA's status. */
int gemm_f32(int m, int n, int k, gemm_operand a, gemm_operand b, float *d_c, size_t c_stride);

#ifdef __cplusplus
}
#endif
