/* Warm-up 3: many blocks.
 *
 * An answer. Adding THREADS - 1 before the division rounds it up, and the guard stops the spare
 * threads of the last block. */

#define THREADS 4 /* in each block; a real program takes 128 or 256 */

__global__ void reverse(const float *a, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = a[n - 1 - i];
}

extern "C" void solve(const float *d_a, float *d_out, int n) {
    int blocks = (n + THREADS - 1) / THREADS;
    reverse<<<blocks, THREADS>>>(d_a, d_out, n);
}
