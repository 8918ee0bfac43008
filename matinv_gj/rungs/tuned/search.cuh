/* Choosing a pivot with one block, so that the host never has to look at a column. */
#pragma once

#include <math.h>

#include "cuda_try.h"

constexpr int PIVOT_THREADS = 256;

/* Each thread offers the largest magnitude that it has seen, and its row. All get the best row. */
template <class Real> __device__ int best_row_in_block(Real size, int row) {
    __shared__ Real sizes[PIVOT_THREADS];
    __shared__ int rows[PIVOT_THREADS];
    unsigned t = threadIdx.x;
    sizes[t] = size, rows[t] = row;
    for (unsigned gap = PIVOT_THREADS / 2; gap > 0; gap /= 2) {
        __syncthreads(); /* lab 1's tree */
        if (t < gap && sizes[t + gap] > sizes[t])
            sizes[t] = sizes[t + gap], rows[t] = rows[t + gap];
    }
    __syncthreads(); /* the root is final */
    return rows[0];
}

/* The element of a thread in a grid of 64 x 4 blocks. */
inline __device__ int my_row() { return (int)(blockIdx.y * blockDim.y + threadIdx.y); }
inline __device__ int my_col() { return (int)(blockIdx.x * blockDim.x + threadIdx.x); }
inline dim3 block_2d() { return {64, 4}; }
inline dim3 grid_2d(int rows, int cols) {
    return {(unsigned)blocks_for(cols, 64), (unsigned)blocks_for(rows, 4)};
}
