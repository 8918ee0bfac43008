/* lab1_reduce 5: one launch, in which the block with the last ticket adds the others' sums. */
__device__ unsigned tickets;
__device__ double sums[64];

__global__ void mean(const float *in, float *out, size_t count) {
    __shared__ double part[64];
    double x = 0;
    for (size_t i = blockIdx.x * 64 + threadIdx.x; i < count; i += 64 * 64) x += in[i];
    part[threadIdx.x] = x;
    __syncthreads();
    if (threadIdx.x) return;
    for (int i = 1; i < 64; i++) x += part[i];
    sums[blockIdx.x] = x;
    __threadfence();
    if (atomicInc(&tickets, 63) != 63) return;
    __threadfence();
    x = 0;
    for (int i = 0; i < 64; i++) x += sums[i];
    *out = (float)(x / count);
}

extern "C" int solve(const float *d_in, void *d_out, size_t count) {
    mean<<<64, 64>>>(d_in, (float *)d_out, count);
    return cudaGetLastError();
}
