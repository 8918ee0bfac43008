/* lab4_tiled 19: a block keeps a whole row of A in dynamic shared memory, and nothing of B. */
#include "../function_19.cuh"

__global__ void product(const float *a, const float *b, float *c, int w) {
    extern __shared__ float row[];
    for (int k = threadIdx.x; k < w; k += blockDim.x) row[k] = a[blockIdx.x * w + k];
    __syncthreads();
    for (int col = threadIdx.x; col < w; col += blockDim.x) {
        float sum = 0;
        for (int k = 0; k < w; k++) sum += row[k] * b[k * w + col];
        c[blockIdx.x * w + col] = sum;
    }
}

static void multiply(const float *d_a, const float *d_b, float *d_c, int w) {
    product<<<w, 128, w * sizeof(float)>>>(d_a, d_b, d_c, w);
}
