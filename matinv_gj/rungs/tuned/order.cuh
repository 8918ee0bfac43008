/* The last step of the tuned inverse. With rows never exchanged, element [order[i]][j] is the
 * inverse's [i][order[j]]. */
#pragma once

#include <algorithm>

#include "gemm/launch.cuh"

template <class Real> struct Disorder {
    Real *matrix, *spare; /* which has room for `spare_rows` rows */
    int n, spare_rows;
    const int *order;
    int left = 0, count = 0; /* the columns whose rows are being moved */
};

constexpr int ORDER_THREADS = 512, MOVED = 8; /* the values that a thread has under way at once */

/* A row passes through shared memory, or through a spare row if it is too long for that. */
template <class Real, bool FITS> static __global__ void order_columns(const Disorder<Real> d) {
    extern __shared__ double space[];
    wait_for_previous_kernel();
    Real *copy = FITS ? (Real *)space : d.spare + (size_t)blockIdx.x * d.n;
    for (int i = (int)blockIdx.x; i < d.n; i += (int)gridDim.x) {
        Real *row = d.matrix + (size_t)i * d.n;
        for (int first = (int)threadIdx.x; first < d.n; first += MOVED * ORDER_THREADS) {
            Real values[MOVED];
            int places[MOVED];
#pragma unroll
            for (int m = 0, j = first; m < MOVED; m++, j += ORDER_THREADS)
                if (j < d.n) values[m] = row[j], places[m] = d.order[j];
#pragma unroll
            for (int m = 0, j = first; m < MOVED; m++, j += ORDER_THREADS)
                if (j < d.n) copy[places[m]] = values[m];
        }
        __syncthreads(); /* the whole row is read before any of it is replaced */
        for (int j = (int)threadIdx.x; j < d.n; j += ORDER_THREADS) row[j] = copy[j];
        __syncthreads(); /* and written before the copy is used again */
    }
}

/* Rows are put in order a band of columns at a time: out to the spare memory, and back. */
template <class Real, bool OUT> static __global__ void order_rows(const Disorder<Real> d) {
    wait_for_previous_kernel();
    size_t row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= (size_t)d.n) return;
    Real *in_matrix = d.matrix + (OUT ? d.order[row] : row) * d.n + d.left, values[MOVED];
    Real *in_spare = d.spare + row * d.count;
    int first = (int)(blockIdx.x * MOVED * 32 + threadIdx.x);
#pragma unroll
    for (int m = 0, j = first; m < MOVED; m++, j += 32)
        if (j < d.count) values[m] = (OUT ? in_matrix : in_spare)[j];
#pragma unroll
    for (int m = 0, j = first; m < MOVED; m++, j += 32)
        if (j < d.count) (OUT ? in_spare : in_matrix)[j] = values[m];
}

template <class Real> static int put_in_order(Disorder<Real> d, bool starts_early) {
    int device, most_shared;
    CUDA_TRY(cudaGetDevice(&device));
    CUDA_TRY(cudaDeviceGetAttribute(&most_shared, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
    size_t bytes = d.n * sizeof(Real);
    bool fits = bytes <= (size_t)most_shared;
    auto *kernel = fits ? order_columns<Real, true> : order_columns<Real, false>;
    if (fits)
        CUDA_TRY(
            cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most_shared));
    unsigned blocks =
        fits ? d.n : std::min(d.spare_rows, 256); /* whose spare rows stay in the cache */
    int status = start(kernel, {blocks, ORDER_THREADS, nullptr, false, false, fits ? bytes : 0}, d);
    int band = std::min<int>(d.spare_rows, 2048 / sizeof(Real)); /* which stays in the cache too */
    for (; d.left < d.n && !status; d.left += d.count) {
        d.count = std::min(d.n - d.left, band);
        dim3 grid(blocks_for(d.count, MOVED * 32), blocks_for(d.n, 8));
        Launch how = {grid, dim3(32, 8), nullptr, starts_early, false};
        status = start(order_rows<Real, true>, how, d);
        if (!status) status = start(order_rows<Real, false>, how, d);
    }
    return status;
}
