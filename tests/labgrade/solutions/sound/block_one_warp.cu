/* lab3_matmul 19: one warp, in which each lane has a column. */
#include "../function_19.cuh"

__global__ void product(const float *a, const float *b, float *c, int w) {
    for (int row = 0; row < w; row++) {
        c[row * w + threadIdx.x] = 0;
        for (int k = 0; k < w; k++)
            c[row * w + threadIdx.x] += a[row * w + k] * b[k * w + threadIdx.x];
    }
}

static void multiply(const float *d_a, const float *d_b, float *d_c, int w) {
    product<<<1, w>>>(d_a, d_b, d_c, w);
}
