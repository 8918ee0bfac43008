/* Rung 3: in place.
 * In [A | I], each step turns one column on the left into a column of I and spoils one on the
 * right. So the new column can live where the old one was, and there are only n columns to update.
 * Exchanging rows of A exchanges columns of its inverse, which is undone at the end. */
#include "inverse.h"
#include "pivot.cuh"

template <class Real>
static __global__ void prepare_pivot_row(Real *m, int n, int k, Real *factors, int *exchanged) {
    size_t stride = n;
    int p = find_pivot(m, stride, n, k);
    Real pivot = m[p * stride + k];
    save_factors(m, stride, n, k, p, factors);
    if (threadIdx.x == 0) exchanged[k] = p;
    __syncthreads(); /* everyone has read column k before it changes */
    for (int col = (int)threadIdx.x; col < n; col += PIVOT_THREADS) {
        Real value = col == k ? 1 : m[p * stride + col]; /* column k now stands for I's */
        m[p * stride + col] = m[k * stride + col];
        m[k * stride + col] = value / pivot;
    }
}

template <class Real> static __global__ void eliminate(Real *m, int n, int k, const Real *factors) {
    size_t stride = n;
    int row = my_row(), col = my_col();
    if (row >= n || col >= n || row == k) return;
    Real value = col == k ? 0 : m[row * stride + col];
    m[row * stride + col] = value - factors[row] * m[k * stride + col];
}

/* One thread a row, last exchange first. */
template <class Real> static __global__ void undo_exchanges(Real *m, int n, const int *exchanged) {
    if (my_col() >= n) return;
    Real *row = m + (size_t)my_col() * n;
    for (int k = n - 1; k >= 0; k--) {
        Real value = row[k];
        row[k] = row[exchanged[k]];
        row[exchanged[k]] = value;
    }
}

template <class Real> static int invert(const inverse_call &call) {
    int n = call.n;
    Real *d_m = (Real *)call.d_matrix, *d_factors = (Real *)call.d_scratch;
    int *d_exchanged = (int *)(d_factors + n);
    for (int k = 0; k < n; k++) {
        prepare_pivot_row<<<1, PIVOT_THREADS>>>(d_m, n, k, d_factors, d_exchanged);
        eliminate<<<grid_2d(n, n), block_2d()>>>(d_m, n, k, d_factors);
    }
    undo_exchanges<<<blocks_for(n, 32), 32>>>(d_m, n, d_exchanged);
    return LAUNCH_STATUS();
}

static int run(const inverse_call *call) {
    return call->f64 ? invert<double>(*call) : invert<float>(*call);
}

static size_t scratch_bytes(size_t n, bool f64) { return n * (element_bytes(f64) + sizeof(int)); }

const inverse_kernel in_place_kernel = {scratch_bytes, run};
