/* Rung 3: a strip of results for each thread.
 * Rung 2 reads shared memory twice for every multiply-add, and waits on those reads. Here a thread
 * computes 8 elements of one column, so each value of B is read once and used 8 times. */
#include "cuda_try.h"
#include "tiled.h"

/* A block has TILE x TILE of C, and takes DEPTH values of k at a time. As DEPTH is TILE / STRIP,
 * each thread loads one element of each tile. */
enum { TILE = 64, STRIP = 8, DEPTH = TILE / STRIP, THREADS = TILE * DEPTH };

static __global__ void strips_kernel(const float *a, const float *b, float *c, size_t width) {
    __shared__ float a_tile[TILE][DEPTH], b_tile[DEPTH][TILE];
    size_t top = (size_t)blockIdx.y * TILE, left = (size_t)blockIdx.x * TILE;
    unsigned col = threadIdx.x % TILE, first_row = threadIdx.x / TILE * STRIP;
    /* What a thread loads has nothing to do with what it computes. */
    unsigned a_row = threadIdx.x / DEPTH, a_k = threadIdx.x % DEPTH, b_k = threadIdx.x / TILE;

    float sums[STRIP] = {0};
    for (size_t start = 0; start < width; start += DEPTH) {
        bool in_a = top + a_row < width && start + a_k < width;
        bool in_b = start + b_k < width && left + col < width;
        a_tile[a_row][a_k] = in_a ? a[(top + a_row) * width + start + a_k] : 0.0f;
        b_tile[b_k][col] = in_b ? b[(start + b_k) * width + left + col] : 0.0f;
        __syncthreads(); /* the tiles are full */
        for (int k = 0; k < DEPTH; k++) {
            float b_value = b_tile[k][col];
            for (int i = 0; i < STRIP; i++) sums[i] += a_tile[first_row + i][k] * b_value;
        }
        __syncthreads(); /* everyone is done with them */
    }
    for (int i = 0; i < STRIP; i++) {
        size_t row = top + first_row + i;
        if (row < width && left + col < width) c[row * width + left + col] = sums[i];
    }
}

int strips_product(const float *d_a, const float *d_b, float *d_c, int width, int /*tile*/) {
    int blocks = blocks_for(width, TILE);
    strips_kernel<<<dim3(blocks, blocks), THREADS>>>(d_a, d_b, d_c, width);
    return LAUNCH_STATUS();
}
