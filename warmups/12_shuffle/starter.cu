/* Warm-up 12: a shuffle.
 *
 * The 32 threads of a warp, called its lanes, can hand each other values without any memory:
 *
 *     float other = __shfl_down_sync(0xffffffff, value, gap);
 *
 * Each lane offers its `value`, and gets that of the lane `gap` places above it. A lane with no
 * such partner gets its own back. The first argument has a bit for each lane that takes part, so
 * here all 32 must make the call. No barrier is needed.
 *
 * Task: each row of a has 32 elements, and gets one warp. Make out[row] the largest element of
 * that row, by a tree of shuffles. fmaxf(x, y) is the larger of two floats. */

__global__ void row_maximum(const float *a, float *out) {
    int row = blockIdx.x, lane = threadIdx.x;
    float best = a[row * 32 + lane];
    /* Your lines: a loop in which the gap halves, from 16 down to 1. */
    if (lane == 0) out[row] = best;
}

extern "C" void solve(const float *d_a, float *d_out, int rows) {
    row_maximum<<<rows, 32>>>(d_a, d_out);
}
