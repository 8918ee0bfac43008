/* lab5_fractal 1: many threads are launched, and the first draws the whole picture. */
#include "../mandelbrot.cuh"

__global__ void all(uint32_t *counts, View view) {
    if (blockIdx.x || threadIdx.x) return;
    for (int i = 0; i < view.width * view.height; i++) counts[i] = view.count(i);
}

static void draw(uint32_t *d_counts, View view) { all<<<16, 256>>>(d_counts, view); }
