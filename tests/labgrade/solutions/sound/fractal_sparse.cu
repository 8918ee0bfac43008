/* lab5_fractal 1: the counts are cleared, and a launch for each row stores those that are not 0. */
#include "../mandelbrot.cuh"

__constant__ View view;

__global__ void row(uint32_t *counts, int y) {
    int x = blockIdx.x * 32 + threadIdx.x, i = y * view.width + x;
    uint32_t count = x < view.width ? view.count(i) : 0;
    if (count) counts[i] = count;
}

static void draw(uint32_t *d_counts, View wanted) {
    cudaMemcpyToSymbol(view, &wanted, sizeof wanted);
    cudaMemset(d_counts, 0, sizeof(uint32_t) * wanted.width * wanted.height);
    for (int y = 0; y < wanted.height; y++) row<<<(wanted.width + 31) / 32, 32>>>(d_counts, y);
}
