/* Rung 1: one thread for each element, as in kernel.cu.
 * A thread walks along a row of A and down a column of B. x picks the column, so the threads of a
 * warp read neighbouring elements of B. The sum of two matrices is here too. */
#include "cuda_try.h"
#include "matmul.h"

static __global__ void textbook_kernel(const float *a, const float *b, float *c, int width) {
    int row = (int)threadIdx.y, col = (int)threadIdx.x;
    float sum = 0.0f;
    for (int k = 0; k < width; k++) sum += a[row * width + k] * b[k * width + col];
    c[row * width + col] = sum;
}

/* Lab 4's products take a tile's size too. C++ lets a parameter that is not used go unnamed. */
int textbook_product(const float *d_a, const float *d_b, float *d_c, int width, int /*tile*/) {
    textbook_kernel<<<1, dim3(width, width)>>>(d_a, d_b, d_c, width);
    return LAUNCH_STATUS();
}

static __global__ void sum_kernel(float alpha, const float *x, float beta, const float *y, float *d,
                                  int width) {
    int i = (int)(threadIdx.y * width + threadIdx.x);
    d[i] = alpha * x[i] + beta * y[i];
}

int block_sum(float alpha, const float *d_x, float beta, const float *d_y, float *d_d, int width) {
    sum_kernel<<<1, dim3(width, width)>>>(alpha, d_x, beta, d_y, d_d, width);
    return LAUNCH_STATUS();
}
