/* Rung 2: one pass.
 * Rung 1 visits every column twice, with ever fewer rows. Here each pivot clears its whole column
 * at once, as in kernel.cu. That halves the launches, and keeps the grid full to the end. */
#include "augmented.cuh"

int NAMED(textbook)(const inverse_call *call) {
    int n = call->n;
    real *d_a = (real *)call->d_matrix, *d_m = (real *)call->d_scratch;
    real *d_factors = d_m + 2 * (size_t)n * n;
    augment<<<GRID(n, n), BLOCK>>>(d_a, d_m, n);
    for (int k = 0; k < n; k++) {
        prepare_pivot_row<<<1, PIVOT_THREADS>>>(d_m, d_factors, n, k);
        eliminate<<<GRID(n, 2 * n - k), BLOCK>>>(d_m, d_factors, n, k, 0, n);
    }
    take_right_half<<<GRID(n, n), BLOCK>>>(d_m, d_a, n);
    return LAUNCH_STATUS();
}
