/* Gauss-Jordan on a panel: a few columns of the matrix, at their full height.
 * The n pivot searches follow one another, so their latency sets the pace of the whole inverse.
 * Here the panel sits in registers, a row or a few to a thread, and a column costs one barrier.
 *
 * Rows are never exchanged. A row that has served as a pivot is only marked as used. */
#pragma once

#include "cluster.cuh"
#include "gemm/launch.cuh"
#include "search.cuh"

constexpr int MOST_PANEL_THREADS = 512, MOST_WARPS = MOST_PANEL_THREADS / WARP;
constexpr unsigned WHOLE_WARP = 0xFFFFFFFF;

template <class Real> struct Panel {
    Real *matrix;
    int n, first, width; /* the columns from `first` */
    int *pivot_row;      /* of each column */
    int *is_used;        /* of each row; the first panel sets it up */
    Real *strip;         /* gets the pivot rows of the band around the panel */
    int band_first, band_width;
};

/* Moves the band's part of the pivot rows to the strip, for the product that follows. */
template <int WIDTH, class Real>
__device__ void take_band_rows(const Panel<Real> &p, const int *pivot_rows) {
    if (p.width == p.band_width) return;
    int warp = (int)(threadIdx.x / WARP * gridDim.x + blockIdx.x); /* the blocks share the work */
    for (int j = warp * WARP + (int)threadIdx.x % WARP; j < p.band_width;
         j += (int)(blockDim.x * gridDim.x)) {
        int col = p.band_first + j;
        bool is_behind = col < p.first || col >= p.first + p.width;
        Real taken[WIDTH];
#pragma unroll
        for (int k = 0; k < WIDTH; k++)
            taken[k] = k < p.width && is_behind ? p.matrix[(size_t)pivot_rows[k] * p.n + col] : 0;
#pragma unroll
        for (int k = 0; k < WIDTH; k++) {
            if (k < p.width) p.strip[k * p.band_width + j] = taken[k];
            if (k < p.width && is_behind) p.matrix[(size_t)pivot_rows[k] * p.n + col] = 0;
        }
    }
}

/* An integer that grows with the magnitude. 0 is kept for rows that cannot be the pivot. */
inline __device__ unsigned size_key(float x) { return (__float_as_uint(x) & 0x7FFFFFFF) + 1; }
inline __device__ unsigned size_key(double x) {
    long long bits = __double_as_longlong(x);
    return (((unsigned)(bits >> 32) & 0x7FFFFFFF) | ((unsigned)bits != 0)) + 1;
}

inline __device__ int lane_with_largest(unsigned key) {
#if __CUDA_ARCH__ >= 800
    unsigned largest = __reduce_max_sync(WHOLE_WARP, key);
#else
    unsigned largest = key;
    for (int gap = WARP / 2; gap > 0; gap /= 2)
        largest = max(largest, __shfl_xor_sync(WHOLE_WARP, largest, gap));
#endif
    return __ffs((int)__ballot_sync(WHOLE_WARP, key == largest)) - 1;
}

/* A candidate for the pivot travels with its whole row, so the winner needs no second round. */
template <class Real, int WIDTH> struct alignas(16) Candidate {
    Real values[WIDTH];
    unsigned key;
    int row;
};

template <class C> __device__ const C *best_of(const C *candidates, int count) {
    int lane = (int)threadIdx.x % WARP;
    return &candidates[lane_with_largest(lane < count ? candidates[lane].key : 0)];
}

/* Every warp has written its candidate. Two sets take turns, so one barrier is enough. */
template <class C> __device__ const C *elect(const C *of_warps, Exchange<C> &exchange, int turn) {
    __syncthreads();
    const C *best = best_of(of_warps, (int)blockDim.x / WARP);
    return gridDim.x == 1 ? best : best_of(exchange.share(*best, turn), (int)gridDim.x);
}

/* A thread's ROWS rows of the panel. */
template <class Real, int WIDTH, int ROWS> struct Rows {
    /* Columns that pass through shared memory at a time. The widest panel needs room for its
     * candidates. */
    static constexpr int BYTES = WIDTH * sizeof(Real);
    static constexpr int CHUNK = (BYTES < 64 ? BYTES : BYTES > 128 ? 32 : 64) / sizeof(Real);
    Real v[ROWS][WIDTH];

    static __device__ int index(int r) {
        return (int)((blockIdx.x * ROWS + r) * blockDim.x + threadIdx.x);
    }

    /* Memory wants a warp to move along rows. This moves v in that order, with register j standing
     * for the panel's column j - shift, and `regroup` changes between that order and a row a
     * thread. */
    template <bool STORE> __device__ void move(const Panel<Real> &p, int shift) {
        int lane = (int)threadIdx.x % WARP, col = lane % CHUNK - shift;
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            int row = index(r) - lane + lane / CHUNK;
            Real *at = p.matrix + (size_t)row * p.n + p.first + col;
#pragma unroll
            for (int i = 0; i < CHUNK;
                 i++, row += WARP / CHUNK, at += (size_t)p.n * (WARP / CHUNK)) {
#pragma unroll
                for (int j = 0; j < WIDTH; j += CHUNK) {
                    bool inside = row < p.n && (STORE ? col + j >= 0 : col + j < p.width);
                    if (!STORE) v[r][j + i] = inside ? at[j] : 0;
                    else if (inside) at[j] = v[r][j + i];
                }
            }
        }
    }

    __device__ void regroup(bool to_rows) {
        __shared__ Real tiles[MOST_WARPS][WARP][CHUNK + 1];
        int lane = (int)threadIdx.x % WARP;
        auto &tile = tiles[threadIdx.x / WARP];
#pragma unroll
        for (int start = 0; start < ROWS * WIDTH; start += CHUNK) {
            Real *chunk = &v[start / WIDTH][start % WIDTH];
#pragma unroll
            for (int j = 0; j < CHUNK; j++)
                (to_rows ? tile[j * (WARP / CHUNK) + lane / CHUNK][lane % CHUNK] : tile[lane][j]) =
                    chunk[j];
            __syncwarp();
#pragma unroll
            for (int j = 0; j < CHUNK; j++)
                chunk[j] =
                    to_rows ? tile[lane][j] : tile[j * (WARP / CHUNK) + lane / CHUNK][lane % CHUNK];
            __syncwarp();
        }
    }

    /* The warp's best unused row becomes its candidate. */
    __device__ void nominate(unsigned unused, Candidate<Real, WIDTH> &candidate) const {
        unsigned key = 0;
        int best = 0;
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            if (unused >> r & 1 && size_key(v[r][0]) > key) key = size_key(v[r][0]), best = r;
        if (lane_with_largest(key) != (int)threadIdx.x % WARP) return;
        candidate.key = key;
        candidate.row = index(best);
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            if (r != best) continue;
#pragma unroll
            for (int j = 0; j < WIDTH; j++) candidate.values[j] = v[r][j];
        }
    }

    /* Clears the column in register 0. Each result goes one register to the left, so the next
     * column is in register 0 too, and the inverse's new column comes in on the right. The pivot's
     * own row stays as it is, to be divided at the end. */
    __device__ void eliminate(const Candidate<Real, WIDTH> &pivot, Real reciprocal) {
        Real factors[ROWS];
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            factors[r] = index(r) == pivot.row ? 0 : -v[r][0] * reciprocal;
#pragma unroll
        for (int j = 1; j < WIDTH; j++) {
#pragma unroll
            for (int r = 0; r < ROWS; r++) v[r][j - 1] = fma(factors[r], pivot.values[j], v[r][j]);
        }
#pragma unroll
        for (int r = 0; r < ROWS; r++) v[r][WIDTH - 1] = index(r) == pivot.row ? 1 : factors[r];
    }
};

/* The grid is one cluster. */
template <class Real, int WIDTH, int ROWS>
__global__ void __launch_bounds__(MOST_PANEL_THREADS) panel_in_registers(const Panel<Real> p) {
    __shared__ Candidate<Real, WIDTH> of_warps[2][MOST_WARPS];
    __shared__ int pivot_rows[WIDTH];
    __shared__ Exchange<Candidate<Real, WIDTH>> exchange;
    if (gridDim.x > 1) exchange.set_up();
    wait_for_previous_kernel();
    Rows<Real, WIDTH, ROWS> rows;
    rows.template move<false>(p, 0);
    unsigned unused = 0;
    Real scale[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        scale[r] = 1;
        if (rows.index(r) < p.n && (p.first == 0 || !p.is_used[rows.index(r)])) unused |= 1U << r;
    }
    rows.regroup(true);

    int my_column = 0; /* of which this thread's row was the pivot */
#pragma unroll 1
    for (int k = 0; k < p.width; k++) {
        rows.nominate(unused, of_warps[k % 2][threadIdx.x / WARP]);
        const Candidate<Real, WIDTH> &pivot = *elect(of_warps[k % 2], exchange, k);
        Real reciprocal = 1 / pivot.values[0];
        rows.eliminate(pivot, reciprocal);
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            if (rows.index(r) == pivot.row)
                unused &= ~(1U << r), scale[r] = reciprocal, my_column = k;
        if (threadIdx.x == 0) pivot_rows[k] = pivot.row;
    }
    __syncthreads(); /* pivot_rows is complete */
    if (gridDim.x > 1) exchange.close();

#pragma unroll
    for (int r = 0; r < ROWS; r++) {
#pragma unroll
        for (int j = 0; j < WIDTH; j++) rows.v[r][j] *= scale[r];
        if (rows.index(r) < p.n) p.is_used[rows.index(r)] = !(unused >> r & 1);
    }
    int shift = WIDTH - p.width;
    if (ROWS == 1 && p.width == p.n) { /* the panel is the whole matrix, so put it in order now */
#pragma unroll
        for (int j = 0; j < WIDTH; j++)
            if (j >= shift && rows.index(0) < p.n)
                p.matrix[my_column * p.n + pivot_rows[j - shift]] = rows.v[0][j];
        return;
    }
    if (rows.index(0) < p.width) p.pivot_row[p.first + rows.index(0)] = pivot_rows[rows.index(0)];
    rows.regroup(false);
    rows.template move<true>(p, shift);
    take_band_rows<WIDTH>(p, pivot_rows);
}

/* For a matrix too tall for the registers, one block does the same in the cache. */
constexpr int MEMORY_PANEL_WIDTH = 8;

template <class Real> __global__ void panel_in_memory(const Panel<Real> p) {
    __shared__ Real pivot[MEMORY_PANEL_WIDTH];
    wait_for_previous_kernel();
    int t = (int)threadIdx.x;
    auto row_at = [&](int row) { return p.matrix + (size_t)row * p.n + p.first; };
    for (int row = t; row < p.n && p.first == 0; row += PIVOT_THREADS) p.is_used[row] = 0;

    for (int k = 0; k < p.width; k++) {
        Real largest = -1;
        int best = 0;
        for (int row = t; row < p.n; row += PIVOT_THREADS) {
            Real size = isnan(row_at(row)[k]) ? 0 : fabs(row_at(row)[k]);
            if (!p.is_used[row] && size > largest) largest = size, best = row;
        }
        best = best_row_in_block(largest, best);
        if (t < p.width) pivot[t] = (t == k ? 1 : row_at(best)[t]) / row_at(best)[k];
        __syncthreads(); /* the pivot row is read before its thread changes it */
        for (int row = t; row < p.n; row += PIVOT_THREADS) {
            Real *values = row_at(row), factor = values[k];
            for (int j = 0; j < p.width; j++)
                values[j] = row == best ? pivot[j] : (j == k ? 0 : values[j]) - factor * pivot[j];
            if (row == best) p.is_used[row] = 1, p.pivot_row[p.first + k] = row;
        }
    }
    __syncthreads(); /* the pivot rows are all known */
    take_band_rows<MEMORY_PANEL_WIDTH>(p, p.pivot_row + p.first);
}
