/* Variant 1: the Mandelbrot set. */
#include <cuda_runtime.h>
#include <stdint.h>

__global__ void count(uint32_t *counts, int width, int height, double2 center, double pixel,
                      uint32_t iterations) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    int right = x - width / 2, up = y - height / 2;
    double re = 0, im = 0;
    uint32_t n = 1;
    for (; n <= iterations && re * re + im * im <= 4; n++) {
        double next = re * re - im * im + center.x + right * pixel;
        im = 2 * re * im + center.y + up * pixel;
        re = next;
    }
    counts[y * width + x] = n <= iterations ? n : 0;
}

extern "C" int solve(uint32_t *d_counts, int width, int height, double center_re, double center_im,
                     double span, uint32_t iterations) {
    dim3 grid((width + 15) / 16, (height + 15) / 16);
    count<<<grid, dim3(16, 16)>>>(d_counts, width, height, make_double2(center_re, center_im),
                                  span / width, iterations);
    return cudaGetLastError();
}
