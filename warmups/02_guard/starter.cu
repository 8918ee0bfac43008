/* Warm-up 2: the guard.
 *
 * A GPU runs threads in groups of 32, called warps, so programs launch a round number of
 * threads. Then some have no element. Here 32 threads work on n elements, and the spare ones go
 * past the end of the arrays. A GPU often lets that pass, and overwrites whatever lies there.
 * Check this file as it is, to see how the checker reports it.
 *
 * Task: make out[i] = a[i] - b[i] for any n up to 32, and keep the spare threads away from the
 * arrays. */

__global__ void subtract(const float *a, const float *b, float *out, int n) {
    int i = threadIdx.x;
    out[i] = a[i] - b[i]; /* Your change: only a thread that has an element may do this. */
}

extern "C" void solve(const float *d_a, const float *d_b, float *d_out, int n) {
    subtract<<<1, 32>>>(d_a, d_b, d_out, n);
}
