/* What rungs 1 to 3 share: the type `real`, the grid, and the search for a pivot. */
#pragma once

#include <math.h>

#include "cuda_try.h"
#include "inverse.h"

/* Those rungs are compiled twice: by themselves for floats, and through in_double.cu for doubles.
 * NAMED(textbook) is textbook_f32 the first time, and textbook_f64 the second. */
#ifdef IN_DOUBLE
typedef double real;
#define NAMED(name) name##_f64
#else
typedef float real;
#define NAMED(name) name##_f32
#endif

/* The element of a thread, in a grid of blocks that cover 4 rows and 64 columns each. */
#define BLOCK dim3(64, 4)
#define GRID(rows, cols) dim3(blocks_for(cols, 64), blocks_for(rows, 4))
static inline __device__ int my_row(void) { return (int)(blockIdx.y * blockDim.y + threadIdx.y); }
static inline __device__ int my_col(void) { return (int)(blockIdx.x * blockDim.x + threadIdx.x); }

/* One block searches, so that the host never has to look at a column. The rest of the card waits
 * meanwhile, so the block is as large as one can be. */
#define PIVOT_THREADS 1024

/* The row, from k down, with the largest magnitude in column k. Rows are `width` elements apart. */
static __device__ int find_pivot(const real *m, size_t width, int n, int k) {
    __shared__ real sizes[PIVOT_THREADS];
    __shared__ int rows[PIVOT_THREADS];
    int t = (int)threadIdx.x, best = k;
    real largest = -1;
    for (int row = k + t; row < n; row += PIVOT_THREADS)
        if (fabs(m[row * width + k]) > largest) largest = fabs(m[row * width + k]), best = row;
    sizes[t] = largest, rows[t] = best;
    for (int gap = PIVOT_THREADS / 2; gap > 0; gap /= 2) {
        __syncthreads(); /* lab 1's tree: each round reads what the round before wrote */
        if (t < gap && sizes[t + gap] > sizes[t])
            sizes[t] = sizes[t + gap], rows[t] = rows[t + gap];
    }
    __syncthreads(); /* the root is final */
    return rows[0];
}

/* Copies column k as it will be once rows k and `best` have changed places. */
static __device__ void save_factors(const real *m, size_t width, int n, int k, int best,
                                    real *factors) {
    for (int row = (int)threadIdx.x; row < n; row += PIVOT_THREADS)
        factors[row] = m[(row == best ? k : row) * width + k];
}
