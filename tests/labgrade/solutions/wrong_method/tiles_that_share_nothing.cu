/* lab4_tiled 19: values pass through shared memory, but each thread reads only its own. */
#include "../function_19.cuh"

__global__ void product(const float *a, const float *b, float *c, int w) {
    __shared__ float left[64], right[64];
    int t = threadIdx.x, i = blockIdx.x * 64 + t;
    float sum = 0;
    for (int k = 0; i < w * w && k < w; k++) {
        left[t] = a[i / w * w + k], right[t] = b[k * w + i % w];
        sum += left[t] * right[t];
    }
    if (i < w * w) c[i] = sum;
}

static void multiply(const float *d_a, const float *d_b, float *d_c, int w) {
    product<<<(w * w + 63) / 64, 64>>>(d_a, d_b, d_c, w);
}
