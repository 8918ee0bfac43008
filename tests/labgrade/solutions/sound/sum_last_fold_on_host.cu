/* lab1_reduce 20: a tree in each block, and the host adds the blocks' sums. */
#include <numeric>
#include <vector>

__global__ void tree(const float *in, float *out, size_t count) {
    extern __shared__ float part[];
    size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    part[threadIdx.x] = i < count ? in[i] : 0;
    for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
        __syncthreads();
        if (threadIdx.x % (2 * gap) == 0) part[threadIdx.x] += part[threadIdx.x + gap];
    }
    if (threadIdx.x == 0) out[blockIdx.x] = part[0];
}

extern "C" int solve(const float *d_in, void *d_out, size_t count) {
    std::vector<float> sums((count + 127) / 128);
    float *d_sums;
    cudaMalloc(&d_sums, sums.size() * sizeof(float));
    tree<<<sums.size(), 128, 128 * sizeof(float)>>>(d_in, d_sums, count);
    cudaMemcpy(sums.data(), d_sums, sums.size() * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(d_sums);
    float total = (float)std::accumulate(sums.begin(), sums.end(), 0.0);
    return cudaMemcpy(d_out, &total, sizeof total, cudaMemcpyHostToDevice);
}
