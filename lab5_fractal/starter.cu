/* Your solution to lab 5. Build and check it with
 *
 *     make && bin/lab5_fractal --variant N --kernel starter
 *
 * Until you fill it in, the check reports that the counts were never written. */
#include <cuda_runtime.h>
#include <stdint.h>

/* counts[y * width + x] is 1 if the starting z stops, 2 if z stops after one step, and so on up to
 * `iterations`; it is 0 if z never stops. */
__global__ void count(uint32_t *counts, int width, int height, double2 center, double pixel,
                      uint32_t iterations) {
    /* This thread's point is center + pixel * ((x - width / 2) + i (y - height / 2)). */
    (void)counts, (void)width, (void)height, (void)center, (void)pixel, (void)iterations;
}

/* Computes your variant's fractal. d_counts is already on the device. Returns CUDA's status. */
extern "C" int solve(uint32_t *d_counts, int width, int height, double center_re, double center_im,
                     double span, uint32_t iterations) {
    dim3 grid((width + 15) / 16, (height + 15) / 16);
    count<<<grid, dim3(16, 16)>>>(d_counts, width, height, make_double2(center_re, center_im),
                                  span / width, iterations);
    return cudaGetLastError();
}
