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
    void *stream;              /* a cudaStream_t, or NULL for the default one */
    const unsigned *d_only_if; /* optional: nothing is done if this is 0 when the kernel starts */
    bool starts_early;         /* see launch.cuh */
} gemm_call;

/* Each element is summed in order of k with fused multiply-adds, so the bits depend on neither
 * tiles nor card. Both return CUDA's status. */
int gemm_f32(const gemm_call *call);
int gemm_f64(const gemm_call *call);

/* gemm_f64, on tensor cores where the card has fast ones. Their order of terms may differ. */
int gemm_f64_fastest(const gemm_call *call);

/* The units that multiply floats: the ordinary ones, or tensor cores through either instruction. */
typedef enum { GEMM_FP32, GEMM_MMA, GEMM_WGMMA } gemm_engine;

/* Splitting costs each term a few roundings, which only a long sum's own rounding hides. */
enum { GEMM_LEAST_TENSOR_DEPTH = 256 };

/* Why this card and build cannot run `engine` on sums of k terms, or NULL if they can. */
const char *gemm_obstacle(gemm_engine engine, int k);

gemm_engine gemm_fastest(int m, int n, int k);

/* As much as A and B take with m, n and k rounded up to whole tiles, and 24 bytes for each line. */
size_t gemm_workspace_bytes(int m, int n, int k);

/* gemm_f32 on `engine`, which must have no obstacle. Values that tensor cores would multiply less
 * accurately go to the FP32 units without the host's help. The workspace is aligned to 256 bytes
 * and may hold anything; GEMM_FP32 needs none. */
int gemm_f32_on(gemm_engine engine, const gemm_call *call, void *d_workspace);

/* C = A B for three dense square matrices. */
static inline gemm_call gemm_square(const void *d_a, const void *d_b, void *d_c, int width) {
    size_t stride = (size_t)width;
    gemm_call call = {width,  width, width, d_a, d_b,  d_c,  stride, stride,
                      stride, false, 0,     0,   NULL, NULL, false};
    return call;
}

#ifdef __cplusplus
}
#endif
