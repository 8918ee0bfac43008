/* Warm-up 11: atomics.
 *
 * `x += 1` is three steps: read, add and write. If two threads do that at once, both may read
 * the same old value, and one addition is lost. A barrier cannot help between blocks. An atomic
 * operation does all three steps as one, whichever threads call it:
 *
 *     atomicAdd(&x, 1);
 *
 * Task: a holds digits, and counts starts as ten zeros. Make counts[d] the number of times that
 * the digit d occurs. This kernel gets the right numbers on the emulator, whose threads take
 * turns. A GPU would lose counts, and the checker says why. */

#define THREADS 32

__global__ void count_digits(const float *a, float *counts, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int digit = (int)a[i];
        counts[digit] += 1; /* Your change: make this one step. */
    }
}

extern "C" void solve(const float *d_a, float *d_counts, int n) {
    count_digits<<<(n + THREADS - 1) / THREADS, THREADS>>>(d_a, d_counts, n);
}
