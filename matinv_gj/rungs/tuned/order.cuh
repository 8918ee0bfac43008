/* The last step of the tuned inverse. With rows never exchanged, element [pivot_row[i]][j] is the
 * inverse's [i][pivot_row[j]]. */
#pragma once

#include "gemm/launch.cuh"
#include "search.cuh"

template <class Real> struct Disorder {
    Real *matrix, *spare; /* which has room for `spare_rows` rows */
    int n, spare_rows;
    const int *pivot_row;
    int left = 0, count = 0; /* the columns whose rows are being moved */
};

/* Each block has a spare row to itself. */
template <class Real> static __global__ void order_columns(const Disorder<Real> d) {
    wait_for_previous_kernel();
    Real *spare = d.spare + (size_t)blockIdx.x * d.n;
    for (int i = (int)blockIdx.x; i < d.n; i += (int)gridDim.x) {
        Real *row = d.matrix + (size_t)i * d.n;
        for (int j = (int)threadIdx.x; j < d.n; j += (int)blockDim.x)
            spare[d.pivot_row[j]] = row[j];
        __syncthreads(); /* the whole row is read before any of it is replaced */
        for (int j = (int)threadIdx.x; j < d.n; j += (int)blockDim.x) row[j] = spare[j];
        __syncthreads(); /* and written before the spare is used again */
    }
}

/* Rows are put in order a band of columns at a time: out to the spare memory, and back. */
template <class Real, bool OUT> static __global__ void order_rows(const Disorder<Real> d) {
    wait_for_previous_kernel();
    size_t row = my_row();
    int col = my_col();
    if (row >= (size_t)d.n || col >= d.count) return;
    Real &spare = d.spare[row * d.count + col];
    if (OUT) spare = d.matrix[(size_t)d.pivot_row[row] * d.n + d.left + col];
    else d.matrix[row * d.n + d.left + col] = spare;
}

template <class Real> static int put_in_order(Disorder<Real> d, bool starts_early) {
    int threads = d.n < 1024 ? blocks_for(d.n, 32) * 32 : 1024;
    int blocks = d.spare_rows < 256 ? d.spare_rows : 256; /* whose spare rows stay in the cache */
    int status = start(order_columns<Real>, {blocks, threads, nullptr, starts_early, false}, d);
    for (; d.left < d.n && !status; d.left += d.count) {
        d.count = d.n - d.left < d.spare_rows ? d.n - d.left : d.spare_rows;
        Launch how = {grid_2d(d.n, d.count), block_2d(), nullptr, starts_early, false};
        status = start(order_rows<Real, true>, how, d);
        if (!status) status = start(order_rows<Real, false>, how, d);
    }
    return status;
}
