/* Warm-up 10: a dot product.
 *
 * An answer. The barrier stands outside the `if`, since the threads that have no more work must
 * reach it too. */

#define THREADS 64

__global__ void dot(const float *a, const float *b, float *out, int n) {
    __shared__ float sums[THREADS];
    int t = threadIdx.x;
    sums[t] = t < n ? a[t] * b[t] : 0; /* a zero adds nothing */
    __syncthreads();

    for (int gap = THREADS / 2; gap > 0; gap /= 2) {
        if (t < gap) sums[t] += sums[t + gap];
        __syncthreads();
    }

    if (t == 0) out[0] = sums[0];
}

extern "C" void solve(const float *d_a, const float *d_b, float *d_out, int n) {
    dot<<<1, THREADS>>>(d_a, d_b, d_out, n);
}
