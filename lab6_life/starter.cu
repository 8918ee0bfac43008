/* Your solution to lab 6. Build and check it with
 *
 *     make && bin/lab6_life --variant N --kernel starter
 *
 * Until you fill it in, the check reports that the field was never written. */
#include <cuda_runtime.h>
#include <stdint.h>

/* Cell (x, y, z) is the byte at (z * height + y) * width + x. Write every cell of `next`. */
__global__ void step(uint8_t *next, const uint8_t *cells, const uint8_t *ground, int width,
                     int height, int depth, long long birth) {
    (void)next, (void)cells, (void)ground, (void)width, (void)height, (void)depth, (void)birth;
}

/* Makes one generation of your variant. The fields are already on the device, and the caller swaps
 * them. A flat field has depth 1. In variants 19 and 24, d_ground is 1 where the ground is active;
 * otherwise it is NULL. In variant 11, d_next[birth] must become 1; otherwise birth is -1.
 * Returns CUDA's status. */
extern "C" int solve(uint8_t *d_next, const uint8_t *d_cells, const uint8_t *d_ground, int width,
                     int height, int depth, long long birth) {
    dim3 grid((width + 15) / 16, (height + 15) / 16, depth);
    step<<<grid, dim3(16, 16)>>>(d_next, d_cells, d_ground, width, height, depth, birth);
    return cudaGetLastError();
}
