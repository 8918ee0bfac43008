/* Warm-up 9: a halo.
 *
 * Shared memory belongs to one block. If a thread needs its neighbours' elements, those at the
 * ends of a block need elements of the next blocks. So the block's shared copy, its tile, gets a
 * rim of extra cells, called a halo. For the second block of 4 threads:
 *
 *     tile    0  1  2  3  4  5
 *     holds   3  4  5  6  7  8      the block's own elements are 4 to 7
 *
 * Task: make out[i] = a[i - 1] + a[i] + a[i + 1], where elements outside the array count as 0.
 * Fill the tile, with two extra reads for each block. */

#define THREADS 4

/* __device__ marks a function that kernels can call. */
__device__ float element_or_zero(const float *a, int i, int n) {
    return i >= 0 && i < n ? a[i] : 0;
}

__global__ void sum_of_three(const float *a, float *out, int n) {
    __shared__ float tile[THREADS + 2];
    int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    tile[t + 1] = element_or_zero(a, i, n);
    /* Your lines: the first and the last thread of the block each fill one cell of the halo. */
    __syncthreads();
    if (i < n) out[i] = tile[t] + tile[t + 1] + tile[t + 2];
}

extern "C" void solve(const float *d_a, float *d_out, int n) {
    sum_of_three<<<(n + THREADS - 1) / THREADS, THREADS>>>(d_a, d_out, n);
}
