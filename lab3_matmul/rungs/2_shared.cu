/* Rung 2: shared memory.
 * Rung 1 reads every input W times from global memory. Here each thread loads one element of A
 * and one of B, and the block shares them. */
#include "cuda_try.h"
#include "matmul.h"

#define MOST_WIDTH 32 /* a block has up to 1,024 threads */

static __global__ void shared_kernel(const float *a, const float *b, float *c, int width) {
    __shared__ float a_copy[MOST_WIDTH][MOST_WIDTH], b_copy[MOST_WIDTH][MOST_WIDTH];
    int row = (int)threadIdx.y, col = (int)threadIdx.x;
    a_copy[row][col] = a[row * width + col];
    b_copy[row][col] = b[row * width + col];
    __syncthreads(); /* no one reads a copy until it is full */

    float sum = 0.0f;
    for (int k = 0; k < width; k++) sum += a_copy[row][k] * b_copy[k][col];
    c[row * width + col] = sum;
}

int shared_product(const float *d_a, const float *d_b, float *d_c, int width, int /*tile*/) {
    shared_kernel<<<1, dim3(width, width)>>>(d_a, d_b, d_c, width);
    return LAUNCH_STATUS();
}
