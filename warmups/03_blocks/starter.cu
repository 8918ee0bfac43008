/* Warm-up 3: many blocks.
 *
 * Threads come in blocks of at most 1024, and `name<<<blocks, threads>>>` launches many blocks,
 * which together are the grid. threadIdx.x starts again from 0 in each block. blockIdx.x says
 * which block a thread is in, and blockDim.x how many threads a block has. With blocks of 4:
 *
 *     blockIdx.x    0  0  0  0    1  1  1  1    2  2  2  2
 *     threadIdx.x   0  1  2  3    0  1  2  3    0  1  2  3
 *     element       0  1  2  3    4  5  6  7    8  9 10 11
 *
 * Task: make out hold the elements of a in reverse order, for any n. Find each thread's element,
 * and launch just enough blocks. Mind that / rounds down. */

#define THREADS 4 /* in each block; a real program takes 128 or 256 */

__global__ void reverse(const float *a, float *out, int n) {
    int i = threadIdx.x; /* Your change: count the threads of the earlier blocks too. */
    if (i < n) out[i] = a[n - 1 - i];
}

extern "C" void solve(const float *d_a, float *d_out, int n) {
    int blocks = 1; /* Your change: enough blocks for n elements. */
    reverse<<<blocks, THREADS>>>(d_a, d_out, n);
}
