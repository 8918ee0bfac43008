/* lab1_reduce 10: every value is compared with one address, and swapped in if it is larger. */
__global__ void largest(const float *in, int *out, size_t count) {
    size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    if (i >= count) return;
    for (int seen = *out; __int_as_float(seen) < in[i];)
        seen = atomicCAS(out, seen, __float_as_int(in[i]));
}

extern "C" int solve(const float *d_in, void *d_out, size_t count) {
    cudaMemcpy(d_out, d_in, sizeof(float), cudaMemcpyDeviceToDevice);
    largest<<<count / 256 + 1, 256>>>(d_in, (int *)d_out, count);
    return cudaGetLastError();
}
