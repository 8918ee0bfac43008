/* Rung 1: lab 3's kernel on a grid.
 * The block's place in the grid joins the thread's place in the block. The grid is rounded up, so
 * threads past the edge must do nothing. Indices are size_t: W * W passes 2^31 at W = 46,341. */
#include "cuda_try.h"
#include "tiled.h"

static __global__ void global_kernel(const float *a, const float *b, float *c, size_t width) {
    size_t row = blockIdx.y * blockDim.y + threadIdx.y;
    size_t col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= width || col >= width) return;
    float sum = 0.0f;
    for (size_t k = 0; k < width; k++) sum += a[row * width + k] * b[k * width + col];
    c[row * width + col] = sum;
}

int global_product(const float *d_a, const float *d_b, float *d_c, int width, int tile) {
    int blocks = blocks_for(width, tile);
    global_kernel<<<dim3(blocks, blocks), dim3(tile, tile)>>>(d_a, d_b, d_c, width);
    return LAUNCH_STATUS();
}

/* Every rung adds matrices with this. To a sum, a matrix is one long array. */
enum { SUM_THREADS = 256, SUM_BLOCK = 4 * SUM_THREADS };

static __global__ void sum_kernel(float alpha, const float *x, float beta, const float *y, float *d,
                                  size_t count) {
    size_t start = (size_t)blockIdx.x * SUM_BLOCK;
    for (size_t i = start + threadIdx.x; i < start + SUM_BLOCK && i < count; i += SUM_THREADS)
        d[i] = alpha * x[i] + beta * y[i];
}

int grid_sum(float alpha, const float *d_x, float beta, const float *d_y, float *d_d, int width) {
    size_t count = (size_t)width * width;
    sum_kernel<<<(unsigned)blocks_for(count, SUM_BLOCK), SUM_THREADS>>>(alpha, d_x, beta, d_y, d_d,
                                                                        count);
    return LAUNCH_STATUS();
}
