/* Rung 2: shared tiles, as in kernel.cu, but with the tile's edge chosen by --tile.
 * Rung 1 reads every input W times from global memory. Here a block loads a tile once and its
 * threads share it, which divides that traffic by the edge. */
#include "cuda_try.h"
#include "tiled.h"

static __device__ __forceinline__ void multiply_in_tiles(const float *a, const float *b, float *c,
                                                         size_t width, int tile) {
    extern __shared__ __align__(16) float both[]; /* its size is the launch's third argument */
    float *a_tile = both, *b_tile = &both[(size_t)tile * tile];
    int tx = (int)threadIdx.x, ty = (int)threadIdx.y, own = ty * tile + tx;
    size_t row = blockIdx.y * tile + ty, col = blockIdx.x * tile + tx;

    /* A thread past the edge may not leave: the others need its loads, and wait for it. */
    float sum = 0.0f;
    for (size_t start = 0; start < width; start += tile) {
        /* Zeros past the edge add nothing. */
        a_tile[own] = row < width && start + tx < width ? a[row * width + start + tx] : 0.0f;
        b_tile[own] = col < width && start + ty < width ? b[(start + ty) * width + col] : 0.0f;
        __syncthreads(); /* no one reads a tile until it is full */
        for (int k = 0; k < tile; k++) sum += a_tile[ty * tile + k] * b_tile[k * tile + tx];
        __syncthreads(); /* no one refills it while a neighbour still reads */
    }
    if (row < width && col < width) c[row * width + col] = sum;
}

/* The compiler copies the function into each case. Where it knows the edge, it unrolls the loop. */
static __global__ void textbook_kernel(const float *a, const float *b, float *c, size_t width) {
    switch (blockDim.x) {
    case 8: multiply_in_tiles(a, b, c, width, 8); break;
    case 16: multiply_in_tiles(a, b, c, width, 16); break;
    case 32: multiply_in_tiles(a, b, c, width, 32); break;
    default: multiply_in_tiles(a, b, c, width, (int)blockDim.x);
    }
}

int textbook_product(const float *d_a, const float *d_b, float *d_c, int width, int tile) {
    int blocks = blocks_for(width, tile);
    size_t bytes = 2 * sizeof(float) * tile * tile;
    textbook_kernel<<<dim3(blocks, blocks), dim3(tile, tile), bytes>>>(d_a, d_b, d_c, width);
    return LAUNCH_STATUS();
}
