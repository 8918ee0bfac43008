/* Warm-up 5: allocating and copying.
 *
 * An answer. A launch returns at once, but cudaMemcpy waits for the kernel before it copies.
 * Each of these calls returns a status, and the labs' host.c shows how to check it. */

#define THREADS 64

__global__ void negate(const float *a, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = -a[i];
}

extern "C" void solve(const float *a, float *out, int n) {
    size_t bytes = n * sizeof(float);
    float *d_a, *d_out;
    cudaMalloc(&d_a, bytes);
    cudaMalloc(&d_out, bytes);
    cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice);

    negate<<<(n + THREADS - 1) / THREADS, THREADS>>>(d_a, d_out, n);

    cudaMemcpy(out, d_out, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_a);
    cudaFree(d_out);
}
