/* lab1_reduce 9: on the host. Kernels copy the values to managed memory and back. */
__global__ void copy(const float *from, float *to, size_t count) {
    size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    if (i < count) to[i] = from[i];
}

extern "C" int solve(const float *d_in, void *d_out, size_t count) {
    float *values;
    cudaMallocManaged(&values, count * sizeof(float));
    copy<<<count / 256 + 1, 256>>>(d_in, values, count);
    cudaDeviceSynchronize();
    for (size_t i = 1; i < count; i++) values[i] = fminf(values[i], values[i - 1]);
    copy<<<count / 256 + 1, 256>>>(values, (float *)d_out, count);
    return cudaFree(values);
}
