/* Your solution to lab 4. Build and check it with
 *
 *     make && bin/lab4_tiled --variant N --kernel starter
 *
 * Until you fill it in, the check reports that D was never written. */
#include <cuda_runtime.h>

#define TILE 16

/* C = A B, in blocks of TILE x TILE threads. The width need not be a multiple of TILE. */
__global__ void product(const float *a, const float *b, float *c, int width) {
    /* Declare two __shared__ tiles. For each pair of tiles along k: load them, with zeros past
     * the edge; wait; add up; wait again. Then store this thread's element, if it has one. */
    (void)a, (void)b, (void)c, (void)width;
}

/* Computes your variant's D from A and B. All three are row-major, width x width and already on
 * the device. Use cudaMalloc and cudaFree for intermediates. Returns CUDA's status. */
extern "C" int solve(const float *d_a, const float *d_b, float *d_d, int width) {
    /* Replace this with the products and sums of your variant. */
    int blocks = (width + TILE - 1) / TILE;
    product<<<dim3(blocks, blocks), dim3(TILE, TILE)>>>(d_a, d_b, d_d, width);
    return cudaGetLastError();
}
