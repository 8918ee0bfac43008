/* The tuned matrix product. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* C = A B, or C += A B. A is m x k and B is k x n, all at least 1. The matrices are row-major and
 * on the device, with rows a stride apart.
 *
 * Columns skip_from to skip_to - 1 of C are left alone, and A may lie in them. Otherwise C overlaps
 * neither operand. */
typedef struct {
    int m, n, k;
    const void *d_a, *d_b;
    void *d_c;
    size_t a_stride, b_stride, c_stride;
    bool accumulate;
    int skip_from, skip_to;
} gemm_call;

/* Each element is summed in order of k with fused multiply-adds, so the bits depend on neither
 * tiles nor card. Both return CUDA's status. */
int gemm_f32(const gemm_call *call);
int gemm_f64(const gemm_call *call);

/* C = A B for three dense square matrices. */
static inline gemm_call gemm_square(const void *d_a, const void *d_b, void *d_c, int width) {
    size_t stride = (size_t)width;
    gemm_call call = {width, width, width, d_a, d_b, d_c, stride, stride, stride, false, 0, 0};
    return call;
}

#ifdef __cplusplus
}
#endif
