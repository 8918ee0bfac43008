/* lab5_fractal 1: a few threads stay, and take pixel after pixel from a counter. */
#include "../mandelbrot.cuh"

__device__ int taken;

__global__ void work(uint32_t *counts, View view) {
    for (int i; (i = atomicAdd(&taken, 1)) < view.width * view.height;) counts[i] = view.count(i);
}

static void draw(uint32_t *d_counts, View view) {
    int zero = 0;
    cudaMemcpyToSymbol(taken, &zero, sizeof zero);
    work<<<8, 64>>>(d_counts, view);
}
