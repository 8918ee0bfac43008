/* Warm-up 10: a dot product.
 *
 * To add up many values, one thread could take them in turn while the others wait. A tree is
 * faster: half of the threads each add a value from the other half, then a quarter do, and so
 * on. That is called a reduction, and for 64 values it takes 6 rounds. For 8 values:
 *
 *     gap 4    sums[0..3] += sums[4..7]
 *     gap 2    sums[0..1] += sums[2..3]
 *     gap 1    sums[0]    += sums[1]
 *
 * Task: make out[0] the sum of a[i] * b[i], for any n up to 64. The products are already in
 * shared memory. Add them up by a tree. */

#define THREADS 64

__global__ void dot(const float *a, const float *b, float *out, int n) {
    __shared__ float sums[THREADS];
    int t = threadIdx.x;
    sums[t] = t < n ? a[t] * b[t] : 0; /* a zero adds nothing */
    __syncthreads();

    /* Your lines: a loop in which the gap halves, with a barrier after each round. */

    if (t == 0) out[0] = sums[0];
}

extern "C" void solve(const float *d_a, const float *d_b, float *d_out, int n) {
    dot<<<1, THREADS>>>(d_a, d_b, d_out, n);
}
