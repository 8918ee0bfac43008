/* Warm-up 6: a stride loop.
 *
 * An answer. The loop's test is the guard too. The kernel is right for any size of grid. */

__global__ void triple_plus_one(const float *a, float *out, int n) {
    int stride = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) out[i] = 3 * a[i] + 1;
}

extern "C" void solve(const float *d_a, float *d_out, int n) {
    triple_plus_one<<<2, 4>>>(d_a, d_out, n);
}
