/* Warm-up 9: a halo.
 *
 * An answer. Every cell of the tile gets a value, even from a thread that has no element. So the
 * guard stands around the result, and not around the barrier. */

#define THREADS 4

/* __device__ marks a function that kernels can call. */
__device__ float element_or_zero(const float *a, int i, int n) {
    return i >= 0 && i < n ? a[i] : 0;
}

__global__ void sum_of_three(const float *a, float *out, int n) {
    __shared__ float tile[THREADS + 2];
    int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    tile[t + 1] = element_or_zero(a, i, n);
    if (t == 0) tile[0] = element_or_zero(a, i - 1, n);
    if (t == THREADS - 1) tile[THREADS + 1] = element_or_zero(a, i + 1, n);
    __syncthreads();
    if (i < n) out[i] = tile[t] + tile[t + 1] + tile[t + 2];
}

extern "C" void solve(const float *d_a, float *d_out, int n) {
    sum_of_three<<<(n + THREADS - 1) / THREADS, THREADS>>>(d_a, d_out, n);
}
