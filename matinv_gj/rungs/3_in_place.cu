/* Rung 3: in place.
 * In [A | I], each step turns one column on the left into a column of I and spoils one on the
 * right. So the new column can live where the old one was, and there are only n columns to update.
 * Exchanging rows of A exchanges columns of its inverse, which is undone at the end. */
#include "pivot.cuh"

static __global__ void prepare_in_place(real *m, real *factors, int *exchanged, int n, int k) {
    size_t width = n;
    int best = find_pivot(m, width, n, k);
    real pivot = m[best * width + k];
    save_factors(m, width, n, k, best, factors);
    if (threadIdx.x == 0) exchanged[k] = best;
    __syncthreads(); /* everyone has read column k before it changes */
    for (int col = (int)threadIdx.x; col < n; col += PIVOT_THREADS) {
        real value = col == k ? 1 : m[best * width + col]; /* column k now stands for I's */
        m[best * width + col] = m[k * width + col];
        m[k * width + col] = value / pivot;
    }
}

static __global__ void eliminate_in_place(real *m, const real *factors, int n, int k) {
    size_t width = n;
    int row = my_row(), col = my_col();
    if (row >= n || col >= n || row == k) return;
    real value = col == k ? 0 : m[row * width + col];
    m[row * width + col] = value - factors[row] * m[k * width + col];
}

/* One thread for each row, last exchange first. */
static __global__ void undo_exchanges(real *m, const int *exchanged, int n) {
    if (my_col() >= n) return;
    real *row = m + (size_t)my_col() * n;
    for (int k = n - 1; k >= 0; k--) {
        real value = row[k];
        row[k] = row[exchanged[k]];
        row[exchanged[k]] = value;
    }
}

int NAMED(in_place)(const inverse_call *call) {
    int n = call->n;
    real *d_m = (real *)call->d_matrix, *d_factors = (real *)call->d_scratch;
    int *d_exchanged = (int *)(d_factors + n);
    for (int k = 0; k < n; k++) {
        prepare_in_place<<<1, PIVOT_THREADS>>>(d_m, d_factors, d_exchanged, n, k);
        eliminate_in_place<<<GRID(n, n), BLOCK>>>(d_m, d_factors, n, k);
    }
    undo_exchanges<<<blocks_for(n, 32), 32>>>(d_m, d_exchanged, n);
    return LAUNCH_STATUS();
}
