/* What a rung of lab 3 or 4 provides. Matrices are row-major and on the device, and every function
 * returns CUDA's status. */
#pragma once

#include <stddef.h>

#include "plan.h"

#ifdef __cplusplus
extern "C" {
#endif

/* C = A B. `tile` is --tile, for the rungs that have such a choice. */
typedef int mat_product(const float *d_a, const float *d_b, float *d_c, int width, int tile);

/* D = alpha X + beta Y. D may be X or Y. */
typedef int mat_sum(float alpha, const float *d_x, float beta, const float *d_y, float *d_d,
                    int width);

/* Every step of a plan at once. Its buffers lie one after another, `stride` floats apart. */
typedef int mat_fused(const mat_plan *plan, float *d_buffers, size_t stride, int width);

/* A student's whole function of A and B. */
typedef int mat_solution(const float *d_a, const float *d_b, float *d_d, int width);

/* A product that needs a workspace, and that not every card can run. */
typedef struct {
    const char *(*obstacle)(int width); /* why it cannot run, or NULL */
    size_t (*workspace_bytes)(int width);
    int (*product)(const float *d_a, const float *d_b, float *d_c, int width, void *d_workspace);
} mat_tensor_product;

/* A rung has `sum` and a product, or `fused`, or is the student's. If it has both products,
 * `tensor` runs where it can. */
typedef struct {
    mat_product *product;
    mat_sum *sum;
    mat_fused *fused;
    bool is_starter;
    bool uses_tile; /* it launches blocks of tile x tile threads */
    const mat_tensor_product *tensor;
} mat_kernels;

#ifdef __cplusplus
}
#endif
