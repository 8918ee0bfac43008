#include <stdint.h>

__global__ void count(int n, const uint8_t *values, unsigned *bins, unsigned *largest) {
    // BEGIN SOLUTION: Clear this block's bins, count into them, and add them to the result.
    __shared__ unsigned own[BINS];
    unsigned t = threadIdx.x, most = 0;
    if (t < BINS) own[t] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x) {
        atomicAdd(&own[values[i] * BINS / 256], 1);
        most = max(most, (unsigned)values[i]);
    }
    __syncthreads();
    if (t < BINS) atomicAdd(&bins[t], own[t]);
    atomicMax(largest, most);
    // END SOLUTION
}

/* The arrays are already on the device. Returns CUDA's status. */
extern "C" int solve(int n, const uint8_t *d_values, unsigned *d_bins, unsigned *d_largest) {
    // BEGIN SOLUTION: Clear the outputs, and launch blocks that each take many values.
    cudaMemset(d_bins, 0, BINS * sizeof(unsigned));
    cudaMemset(d_largest, 0, sizeof(unsigned));
    count<<<n / 8192 + 1, 256>>>(n, d_values, d_bins, d_largest);
    // END SOLUTION
    return cudaGetLastError();
}
