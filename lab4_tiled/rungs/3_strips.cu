/* Rung 3: a strip of results for each thread.
 * Rung 2 reads shared memory twice for every multiply-add, and waits on those reads. Here a thread
 * computes 8 elements of one column, so each value of B is read once and used 8 times. */
#include "cuda_try.h"
#include "tiled.h"

#define TILE 32
#define STRIP 8 /* so a block is TILE threads wide, but only TILE / STRIP high */

static __global__ void strips_kernel(const float *a, const float *b, float *c, size_t width) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    unsigned tx = threadIdx.x, ty = threadIdx.y * STRIP; /* the top of this thread's strip */
    size_t row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;

    float sums[STRIP] = {0};
    for (size_t start = 0; start < width; start += TILE) {
        for (int i = 0; i < STRIP; i++) {
            size_t a_k = start + tx, b_k = start + ty + i;
            a_tile[ty + i][tx] = row + i < width && a_k < width ? a[(row + i) * width + a_k] : 0.0f;
            b_tile[ty + i][tx] = b_k < width && col < width ? b[b_k * width + col] : 0.0f;
        }
        __syncthreads(); /* the tiles are full */
        for (int k = 0; k < TILE; k++) {
            float b_value = b_tile[k][tx];
            for (int i = 0; i < STRIP; i++) sums[i] += a_tile[ty + i][k] * b_value;
        }
        __syncthreads(); /* everyone is done with them */
    }
    for (int i = 0; i < STRIP; i++)
        if (row + i < width && col < width) c[(row + i) * width + col] = sums[i];
}

int strips_product(const float *d_a, const float *d_b, float *d_c, int width, int /*tile*/) {
    int blocks = blocks_for(width, TILE);
    strips_kernel<<<dim3(blocks, blocks), dim3(TILE, TILE / STRIP)>>>(d_a, d_b, d_c, width);
    return LAUNCH_STATUS();
}
