/* lab1_reduce 15: each thread folds a group of k, as the course has it, and adds that itself. */
__global__ void sum(const float *in, double *total, size_t count, int k) {
    size_t first = (blockIdx.x * (size_t)blockDim.x + threadIdx.x) * k;
    double x = 0;
    for (size_t i = first; i < first + k && i < count; i++) x += in[i];
    if (first < count) atomicAdd(total, x);
}

__global__ void narrow(const double *total, float *out) { *out = (float)*total; }

extern "C" int solve(const float *d_in, void *d_out, size_t count) {
    int k = 1;
    while ((size_t)1 << k < count) k++;
    double *d_total;
    cudaMalloc(&d_total, sizeof(double));
    cudaMemset(d_total, 0, sizeof(double));
    sum<<<count / k / 128 + 1, 128>>>(d_in, d_total, count, k);
    narrow<<<1, 1>>>(d_total, (float *)d_out);
    return cudaFree(d_total);
}
