/* A grid of blocks, and one thread for each element of the result. */
#include "cuda_try.h"
#include "tiled.h"

/* Rung 1: lab 3's kernel on a grid.
 * The block's place in the grid joins the thread's place in the block. The grid is rounded up, so
 * threads past the edge must do nothing. Indices are size_t: W * W passes 2^31 at W = 46,341. */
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

/* Rung 2: shared tiles.
 * Rung 1 reads every input W times from global memory. Here a block loads a tile once and its
 * threads share it, which divides that traffic by TILE. */
template <int TILE>
static __global__ void textbook_kernel(const float *a, const float *b, float *c, size_t width) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    unsigned tx = threadIdx.x, ty = threadIdx.y;
    size_t row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;

    /* A thread past the edge may not leave: the others need its loads, and wait for it. */
    float sum = 0.0f;
    for (size_t start = 0; start < width; start += TILE) {
        /* Zeros past the edge add nothing. */
        a_tile[ty][tx] = row < width && start + tx < width ? a[row * width + start + tx] : 0.0f;
        b_tile[ty][tx] = col < width && start + ty < width ? b[(start + ty) * width + col] : 0.0f;
        __syncthreads(); /* no one reads a tile until it is full */
        for (int k = 0; k < TILE; k++) sum += a_tile[ty][k] * b_tile[k][tx];
        __syncthreads(); /* no one refills it while a neighbour still reads */
    }
    if (row < width && col < width) c[row * width + col] = sum;
}

/* The compiler must know TILE to size the arrays and unroll the loop. To offer --tile all the same,
 * the kernel is compiled for every size, and this counts down to the one asked for. */
template <int TILE>
static int launch_textbook(const float *d_a, const float *d_b, float *d_c, int width, int tile) {
    if constexpr (TILE > 1)
        if (tile < TILE) return launch_textbook<TILE - 1>(d_a, d_b, d_c, width, tile);
    int blocks = blocks_for(width, TILE);
    textbook_kernel<TILE><<<dim3(blocks, blocks), dim3(TILE, TILE)>>>(d_a, d_b, d_c, width);
    return LAUNCH_STATUS();
}

int textbook_product(const float *d_a, const float *d_b, float *d_c, int width, int tile) {
    return launch_textbook<LARGEST_COMPILED_TILE>(d_a, d_b, d_c, width, tile);
}

/* Sums need no rows or columns: a matrix is one long array. Each thread takes a few elements. */
constexpr int SUM_THREADS = 256, SUM_BLOCK = 4 * SUM_THREADS;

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
