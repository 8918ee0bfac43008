/* lab4_tiled 19: no tiles, and a launch for each k. */
#include "../function_19.cuh"

__global__ void term(const float *a, const float *b, float *c, int w, int k) {
    int i = blockIdx.x * 64 + threadIdx.x;
    if (i < w * w) c[i] += a[i / w * w + k] * b[k * w + i % w];
}

static void multiply(const float *d_a, const float *d_b, float *d_c, int w) {
    cudaMemset(d_c, 0, sizeof(float) * w * w);
    for (int k = 0; k < w; k++) term<<<(w * w + 63) / 64, 64>>>(d_a, d_b, d_c, w, k);
}
