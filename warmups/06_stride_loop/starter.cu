/* Warm-up 6: a stride loop.
 *
 * A grid need not be as large as the data. Each thread can start at its own element, and then
 * jump ahead by the number of threads in the whole grid, the stride. gridDim.x is the number of
 * blocks. With 2 blocks of 4, the stride is 8:
 *
 *     element   0  1  2  3  4  5  6  7  8  9 10 11 ...
 *     thread    0  1  2  3  4  5  6  7  0  1  2  3 ...
 *
 * Neighbouring threads then always work on neighbouring elements. A GPU reads its memory in
 * sectors of 32 bytes, so that is much faster than giving each thread a long piece of its own.
 *
 * Task: make out[i] = 3 * a[i] + 1 for any n, with the 8 threads that solve launches. */

__global__ void triple_plus_one(const float *a, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 3 * a[i] + 1; /* Your change: make a loop of this. */
}

extern "C" void solve(const float *d_a, float *d_out, int n) {
    triple_plus_one<<<2, 4>>>(d_a, d_out, n);
}
