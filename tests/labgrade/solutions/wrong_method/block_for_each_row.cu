/* lab3_matmul 19: a block for each row, where the task is one block. */
#include "../function_19.cuh"

__global__ void product(const float *a, const float *b, float *c, int w) {
    float sum = 0;
    for (int k = 0; k < w; k++) sum += a[blockIdx.x * w + k] * b[k * w + threadIdx.x];
    c[blockIdx.x * w + threadIdx.x] = sum;
}

static void multiply(const float *d_a, const float *d_b, float *d_c, int w) {
    product<<<w, w>>>(d_a, d_b, d_c, w);
}
