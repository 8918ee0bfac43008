/* Warm-up 7: shared memory.
 *
 * An answer. Each value crosses from global memory once, and is then read n times from the fast
 * copy. */

#define MOST 64 /* n is never more than this */

__global__ void count_smaller(const float *a, float *out, int n) {
    int i = threadIdx.x;
    __shared__ float copy[MOST];
    copy[i] = a[i];
    __syncthreads();

    int smaller = 0;
    for (int k = 0; k < n; k++)
        if (copy[k] < copy[i]) smaller++;
    out[i] = smaller;
}

extern "C" void solve(const float *d_a, float *d_out, int n) {
    count_smaller<<<1, n>>>(d_a, d_out, n);
}
