/* lab1_reduce 21: a fixed grid strides over the values, shuffles, and adds once a block. */
__device__ float warp_sum(float x) {
    for (int gap = 16; gap; gap /= 2) x += __shfl_down_sync(~0U, x, gap);
    return x;
}

__global__ void sum(const float *in, float *out, size_t count) {
    __shared__ float of_warp[8];
    float x = 0;
    for (size_t i = blockIdx.x * 256 + threadIdx.x; i < count; i += gridDim.x * 256) x += in[i];
    x = warp_sum(x);
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = x;
    __syncthreads();
    if (threadIdx.x >= 32) return;
    x = warp_sum(threadIdx.x < 8 ? of_warp[threadIdx.x] : 0);
    if (threadIdx.x == 0) atomicAdd(out, x);
}

extern "C" int solve(const float *d_in, void *d_out, size_t count) {
    cudaMemset(d_out, 0, sizeof(float));
    sum<<<512, 256>>>(d_in, (float *)d_out, count);
    return cudaGetLastError();
}
