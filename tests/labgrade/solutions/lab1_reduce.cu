/* Variant 7: the maximum, by a cascade. */
#include <cuda_runtime.h>

__global__ void step(const float *in, float *out, size_t count) {
    size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    if (2 * i < count) out[i] = 2 * i + 1 < count ? fmaxf(in[2 * i], in[2 * i + 1]) : in[2 * i];
}

extern "C" int solve(const float *d_in, void *d_out, size_t count) {
    float *d_half[2];
    for (float *&d : d_half) cudaMalloc(&d, (count + 1) / 2 * sizeof(float));
    for (int turn = 0; count > 1; count = (count + 1) / 2, turn ^= 1) {
        step<<<(count + 511) / 512, 256>>>(d_in, d_half[turn], count);
        d_in = d_half[turn];
    }
    step<<<1, 1>>>(d_in, (float *)d_out, 1);
    for (float *d : d_half) cudaFree(d);
    return cudaGetLastError();
}
