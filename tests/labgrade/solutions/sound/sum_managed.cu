/* lab1_reduce 15: running totals in managed memory, and then a cascade of launches. */
__global__ void fold(const float *in, double *sums, size_t count, int k) {
    size_t group = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    if (group * k >= count) return;
    sums[group] = 0;
    for (size_t i = group * k; i < (group + 1) * k && i < count; i++) sums[group] += in[i];
}

__global__ void halve(double *sums, size_t count) {
    size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    if (i < count / 2) sums[i] += sums[count - 1 - i];
}

extern "C" int solve(const float *d_in, void *d_out, size_t count) {
    int k = 1;
    while ((size_t)1 << k < count) k++;
    size_t groups = (count + k - 1) / k;
    double *sums;
    cudaMallocManaged(&sums, groups * sizeof(double));
    fold<<<groups / 64 + 1, 64>>>(d_in, sums, count, k);
    for (; groups > 1; groups -= groups / 2) halve<<<groups / 128 + 1, 64>>>(sums, groups);
    cudaDeviceSynchronize();
    float total = (float)sums[0];
    cudaFree(sums);
    return cudaMemcpy(d_out, &total, sizeof total, cudaMemcpyHostToDevice);
}
