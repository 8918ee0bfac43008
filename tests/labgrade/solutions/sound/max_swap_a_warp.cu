/* lab1_reduce 25: loads of four values, and a loop around atomicCAS in one lane of each warp. */
__global__ void largest(const float *in, int *out, size_t count) {
    size_t i = 4 * (blockIdx.x * (size_t)blockDim.x + threadIdx.x);
    float x = in[count - 1];
    if (i + 4 <= count) {
        float4 four = *(const float4 *)(in + i);
        x = fmaxf(fmaxf(fmaxf(four.x, four.y), fmaxf(four.z, four.w)), x);
    } else {
        for (; i < count; i++) x = fmaxf(x, in[i]);
    }
    for (int gap = 1; gap < 32; gap *= 2) x = fmaxf(x, __shfl_xor_sync(~0U, x, gap));
    if (threadIdx.x % 32) return;
    for (int seen = atomicAdd(out, 0), old; __int_as_float(seen) < x;) {
        seen = atomicCAS(out, old = seen, __float_as_int(x));
        if (seen == old) break;
    }
}

extern "C" int solve(const float *d_in, void *d_out, size_t count) {
    cudaMemcpy(d_out, d_in, sizeof(float), cudaMemcpyDeviceToDevice);
    largest<<<count / 1024 + 1, 256>>>(d_in, (int *)d_out, count);
    return cudaGetLastError();
}
