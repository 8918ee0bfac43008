/* Warm-up 2: the guard.
 *
 * An answer. The last valid index is n - 1, so the test is < and not <=. */

__global__ void subtract(const float *a, const float *b, float *out, int n) {
    int i = threadIdx.x;
    if (i < n) out[i] = a[i] - b[i];
}

extern "C" void solve(const float *d_a, const float *d_b, float *d_out, int n) {
    subtract<<<1, 32>>>(d_a, d_b, d_out, n);
}
