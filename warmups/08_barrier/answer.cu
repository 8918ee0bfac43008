/* Warm-up 8: the barrier.
 *
 * An answer. One barrier keeps a read behind the write that it needs. The other keeps a write
 * behind the reads of the old value, and is the one that people forget. */

#define MOST 64 /* n is never more than this */

__global__ void pass_along(const float *a, float *out, int n) {
    __shared__ float ring[MOST];
    int i = threadIdx.x;
    ring[i] = a[i];
    for (int round = 0; round < 3; round++) {
        __syncthreads(); /* the neighbour has written its value */
        float left = ring[(i + n - 1) % n];
        __syncthreads(); /* everyone has read the old values */
        ring[i] += left;
    }
    out[i] = ring[i];
}

extern "C" void solve(const float *d_a, float *d_out, int n) {
    pass_along<<<1, n>>>(d_a, d_out, n);
}
