/* Gauss-Jordan on the augmented matrix [A | I], which row operations turn into [I | X].
 * A column takes two launches. Blocks cannot wait for each other, so the pivot row has to be
 * finished in one launch before any block reads it in the next. */
#include "inverse.h"
#include "pivot.cuh"

template <class Real> static __global__ void augment(const Real *a, Real *m, int n) {
    size_t row = my_row(), col = my_col(), size = n;
    if (row < size && col < 2 * size)
        m[row * 2 * size + col] = col < size ? a[row * size + col] : Real(col - size == row);
}

template <class Real> static __global__ void take_right_half(const Real *m, Real *x, int n) {
    size_t row = my_row(), col = my_col(), size = n;
    if (row < size && col < size) x[row * size + col] = m[row * 2 * size + size + col];
}

/* One block brings the best row up to row k, and divides it by its pivot. */
template <class Real>
static __global__ void prepare_pivot_row(Real *m, int n, int k, Real *factors) {
    size_t stride = 2 * (size_t)n;
    int p = find_pivot(m, stride, n, k);
    Real pivot = m[p * stride + k];
    save_factors(m, stride, n, k, p, factors);
    __syncthreads(); /* everyone has read column k before it changes */
    for (size_t col = threadIdx.x; col < stride; col += PIVOT_THREADS) {
        Real value = m[p * stride + col];
        m[p * stride + col] = m[k * stride + col];
        m[k * stride + col] = value / pivot;
    }
}

/* Clears column k in the rows from `top` to `end` - 1. Left of it, the pivot row is all zeros. */
template <class Real>
static __global__ void eliminate(Real *m, int n, int k, int top, int end, const Real *factors) {
    size_t stride = 2 * (size_t)n;
    int row = top + my_row(), col = k + my_col();
    if (row < end && row != k && col < 2 * n)
        m[row * stride + col] -= factors[row] * m[k * stride + col];
}

template <class Real>
static __global__ void copy_column(const Real *m, int n, int k, Real *factors) {
    save_factors(m, 2 * (size_t)n, k, k, k, factors);
}

/* Rung 1, two passes: forward to a triangle, as in Gaussian elimination, then backward to I.
 * Rung 2, one pass: each pivot clears its whole column at once. That halves the launches, and keeps
 * the grid full to the end. */
template <class Real, bool TWO_PASSES> static int invert(const inverse_call &call) {
    int n = call.n;
    Real *d_m = (Real *)call.d_scratch, *d_factors = d_m + 2 * (size_t)n * n;
    augment<<<grid_2d(n, 2 * n), block_2d()>>>((Real *)call.d_matrix, d_m, n);
    for (int k = 0; k < n; k++) {
        int top = TWO_PASSES ? k : 0;
        prepare_pivot_row<<<1, PIVOT_THREADS>>>(d_m, n, k, d_factors);
        eliminate<<<grid_2d(n - top, 2 * n - k), block_2d()>>>(d_m, n, k, top, n, d_factors);
    }
    for (int k = n - 1; TWO_PASSES && k > 0; k--) {
        copy_column<<<1, PIVOT_THREADS>>>(d_m, n, k, d_factors);
        eliminate<<<grid_2d(k, 2 * n - k), block_2d()>>>(d_m, n, k, 0, k, d_factors);
    }
    take_right_half<<<grid_2d(n, n), block_2d()>>>(d_m, (Real *)call.d_matrix, n);
    return LAUNCH_STATUS();
}

template <bool TWO_PASSES> static int run(const inverse_call *call) {
    return call->f64 ? invert<double, TWO_PASSES>(*call) : invert<float, TWO_PASSES>(*call);
}

static size_t scratch_bytes(size_t n, bool f64) { return (2 * n * n + n) * element_bytes(f64); }

const inverse_kernel two_pass_kernel = {scratch_bytes, run<true>};
const inverse_kernel textbook_kernel = {scratch_bytes, run<false>};
