/* lab1_reduce 10: each half on a stream of its own, and the host checks the answer itself. */
#include <algorithm>
#include <stdio.h>
#include <vector>

__global__ void halve(float *v, size_t count) {
    size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    if (i < count / 2) v[i] = fmaxf(v[i], v[count - 1 - i]);
}

__global__ void join(const float *first, const float *second, float *out) {
    *out = fmaxf(*first, *second);
}

extern "C" int solve(const float *d_in, void *d_out, size_t count) {
    size_t half = (count + 1) / 2;
    float *d_half[2], found;
    cudaStream_t streams[2];
    for (int s = 0; s < 2; s++) {
        cudaMalloc(&d_half[s], half * sizeof(float));
        cudaStreamCreate(&streams[s]);
        cudaMemcpyAsync(d_half[s], d_in + s * (count - half), half * sizeof(float),
                        cudaMemcpyDeviceToDevice, streams[s]);
        for (size_t left = half; left > 1; left -= left / 2)
            halve<<<left / 512 + 1, 256, 0, streams[s]>>>(d_half[s], left);
    }
    join<<<1, 1>>>(d_half[0], d_half[1], (float *)d_out);
    std::vector<float> values(count);
    cudaMemcpy(values.data(), d_in, count * sizeof(float), cudaMemcpyDeviceToHost);
    cudaMemcpy(&found, d_out, sizeof found, cudaMemcpyDeviceToHost);
    if (found != *std::max_element(values.begin(), values.end())) puts("they differ");
    for (int s = 0; s < 2; s++) cudaStreamDestroy(streams[s]), cudaFree(d_half[s]);
    return cudaGetLastError();
}
