/* Warm-up 12: a shuffle.
 *
 * An answer. It is the dot product's tree, with the values kept in the lanes' own variables.
 * After five rounds, lane 0 has seen all 32. */

__global__ void row_maximum(const float *a, float *out) {
    int row = blockIdx.x, lane = threadIdx.x;
    float best = a[row * 32 + lane];
    for (int gap = 16; gap > 0; gap /= 2)
        best = fmaxf(best, __shfl_down_sync(0xffffffff, best, gap));
    if (lane == 0) out[row] = best;
}

extern "C" void solve(const float *d_a, float *d_out, int rows) {
    row_maximum<<<rows, 32>>>(d_a, d_out);
}
