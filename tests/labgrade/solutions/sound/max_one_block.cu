/* lab1_reduce 10: the whole cascade in one block, in place in a copy. */
__global__ void cascade(float *v, size_t count) {
    for (size_t gap = 1; gap < count; gap *= 2) {
        for (size_t i = 2 * gap * threadIdx.x; i + gap < count; i += 2 * gap * blockDim.x)
            if (v[i + gap] > v[i]) v[i] = v[i + gap];
        __syncthreads();
    }
}

extern "C" int solve(const float *d_in, void *d_out, size_t count) {
    float *d_copy;
    cudaMalloc(&d_copy, count * sizeof(float));
    cudaMemcpy(d_copy, d_in, count * sizeof(float), cudaMemcpyDeviceToDevice);
    cascade<<<1, 1024>>>(d_copy, count);
    cudaMemcpy(d_out, d_copy, sizeof(float), cudaMemcpyDeviceToDevice);
    return cudaFree(d_copy);
}
