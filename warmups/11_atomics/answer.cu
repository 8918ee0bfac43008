/* Warm-up 11: atomics.
 *
 * An answer. Atomics on one address take turns, so they are slow when many threads meet there. A
 * large histogram first counts in each block's shared memory. */

#define THREADS 32

__global__ void count_digits(const float *a, float *counts, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int digit = (int)a[i];
        atomicAdd(&counts[digit], 1);
    }
}

extern "C" void solve(const float *d_a, float *d_counts, int n) {
    count_digits<<<(n + THREADS - 1) / THREADS, THREADS>>>(d_a, d_counts, n);
}
