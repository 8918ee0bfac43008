/* Rung 1: two passes.
 * kernel.cu takes each pivot from the diagonal, and fails if that is 0. Here a search brings up the
 * row with the largest one. The order is that of Gaussian elimination by hand: forward, clearing
 * below each pivot until A is a triangle, and then backward, clearing above it. */
#include "augmented.cuh"

static __global__ void copy_above_pivot(const real *m, real *factors, int n, int k) {
    int row = my_col();
    if (row < k) factors[row] = m[2 * (size_t)n * row + k];
}

int NAMED(two_pass)(const inverse_call *call) {
    int n = call->n;
    real *d_a = (real *)call->d_matrix, *d_m = (real *)call->d_scratch;
    real *d_factors = d_m + 2 * (size_t)n * n;
    augment<<<GRID(n, n), BLOCK>>>(d_a, d_m, n);
    for (int k = 0; k < n; k++) {
        prepare_pivot_row<<<1, PIVOT_THREADS>>>(d_m, d_factors, n, k);
        eliminate<<<GRID(n - k, 2 * n - k), BLOCK>>>(d_m, d_factors, n, k, k, n);
    }
    for (int k = n - 1; k > 0; k--) {
        copy_above_pivot<<<blocks_for(k, 256), 256>>>(d_m, d_factors, n, k);
        eliminate<<<GRID(k, 2 * n - k), BLOCK>>>(d_m, d_factors, n, k, 0, k);
    }
    take_right_half<<<GRID(n, n), BLOCK>>>(d_m, d_a, n);
    return LAUNCH_STATUS();
}
