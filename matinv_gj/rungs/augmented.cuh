/* What rungs 1 and 2 do to the augmented matrix m = [A | I], which has n rows of 2n elements. */
#pragma once

#include "pivot.cuh"

static __global__ void augment(const real *a, real *m, int n) {
    size_t width = 2 * (size_t)n;
    int row = my_row(), col = my_col();
    if (row >= n || col >= n) return;
    m[row * width + col] = a[(size_t)row * n + col];
    m[row * width + n + col] = col == row ? 1 : 0;
}

/* One block brings the best row up to row k, and divides it by its pivot. */
static __global__ void prepare_pivot_row(real *m, real *factors, int n, int k) {
    size_t width = 2 * (size_t)n;
    int best = find_pivot(m, width, n, k);
    real pivot = m[best * width + k];
    save_factors(m, width, n, k, best, factors);
    __syncthreads(); /* everyone has read column k before it changes */
    for (size_t col = k + threadIdx.x; col < width; col += PIVOT_THREADS) {
        real value = m[best * width + col];
        m[best * width + col] = m[k * width + col];
        m[k * width + col] = value / pivot;
    }
}

/* Clears column k in the rows from `top` to `end` - 1. Left of it, the pivot row is all zeros. */
static __global__ void eliminate(real *m, const real *factors, int n, int k, int top, int end) {
    size_t width = 2 * (size_t)n;
    int row = top + my_row(), col = k + my_col();
    if (row < end && row != k && col < 2 * n)
        m[row * width + col] -= factors[row] * m[k * width + col];
}

static __global__ void take_right_half(const real *m, real *x, int n) {
    size_t width = 2 * (size_t)n;
    int row = my_row(), col = my_col();
    if (row < n && col < n) x[(size_t)row * n + col] = m[row * width + n + col];
}
