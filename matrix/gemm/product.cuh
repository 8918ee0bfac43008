/* Double buffering.
 * With one pair of shared tiles a block loads, waits, computes and waits again. Here there are two
 * pairs: the next streams in while this one is used, and one barrier a step is enough. A thread's
 * operands are doubled in the same way, so shared memory's latency is hidden too.
 *
 * The inner loop has no bounds checks. The odd remainder of k is taken first, and a tile that would
 * hang over the edge of C slides back inside and stores only the part that is its own. */
#pragma once

#include <stdint.h>

#include "async_copy.cuh"
#include "gemm.h"
#include "launch.cuh"

namespace gemm {

/* A block computes ROWS x COLS of C, DEPTH of k a step. A thread holds PATCH x PATCH sums, in
 * groups of 16 bytes that lie a warp's width apart, so its operands load without bank conflicts. */
template <class R, int ROWS, int COLS, int DEPTH, int PATCH, int RESIDENT> struct Shape {
    using Real = R;
    static constexpr int rows = ROWS, cols = COLS, depth = DEPTH, patch = PATCH;
    static constexpr int threads = ROWS * COLS / (PATCH * PATCH), resident = RESIDENT;
    static constexpr int group = 16 / sizeof(Real), lanes_down = 4, lanes_across = 8;
    static constexpr int warps_across = COLS / (lanes_across * PATCH);
    static_assert(threads % 32 == 0 && DEPTH % 8 == 0 && PATCH % group == 0);
};

using LargeF32 = Shape<float, 64, 128, 16, 8, 3>;

template <class S> struct Tiles {
    /* A is transposed, and padded against bank conflicts. */
    typename S::Real a[S::depth][S::rows + S::group];
    typename S::Real b[S::depth][S::cols];
};

/* One thread's share of moving A and B into shared memory. B moves WIDE values at a time. With
 * CHECKED, C may be smaller than a tile, so there is nowhere to slide to and every load is checked.
 */
template <class S, int WIDE, bool CHECKED> struct Loader {
    using Real = typename S::Real;
    static constexpr int a_across = 8, a_down = S::threads / a_across;
    static constexpr int b_across = WIDE == 1 ? 32 : S::cols / WIDE, b_down = S::threads / b_across;

    const gemm_call &p;
    int a_row, a_k, b_k, b_col; /* within the tile */
    int rows_left, cols_left, k_start;
    const Real *a, *b;

    __device__ Loader(const gemm_call &call, int top, int left, int steps) : p(call) {
        int thread = (int)threadIdx.x;
        a_row = thread / a_across, a_k = thread % a_across;
        b_k = thread / b_across, b_col = thread % b_across * WIDE;
        rows_left = p.m - top, cols_left = p.n - left;
        k_start = p.k - steps * S::depth; /* 0 or below: the first step has the short tile */
        a = (const Real *)p.d_a + (ptrdiff_t)p.a_stride * (top + a_row) + k_start + a_k;
        b = (const Real *)p.d_b + (ptrdiff_t)p.b_stride * (k_start + b_k) + left + b_col;
    }

    template <bool FIRST> __device__ __forceinline__ void start_next(Tiles<S> &tiles) {
#pragma unroll
        for (int i = 0; i < S::rows; i += a_down) {
#pragma unroll
            for (int k = 0; k < S::depth; k += a_across) {
                bool present =
                    (!FIRST || k_start + a_k + k >= 0) && (!CHECKED || a_row + i < rows_left);
                copy_async<1>(&tiles.a[a_k + k][a_row + i], a + i * p.a_stride + k, present);
            }
        }
#pragma unroll
        for (int k = 0; k < S::depth; k += b_down) {
#pragma unroll
            for (int j = 0; j < S::cols; j += b_across * WIDE) {
                bool present =
                    (!FIRST || k_start + b_k + k >= 0) && (!CHECKED || b_col + j < cols_left);
                copy_async<WIDE>(&tiles.b[b_k + k][b_col + j], b + k * p.b_stride + j, present);
            }
        }
        a += S::depth;
        b += S::depth * p.b_stride;
    }
};

/* What one thread needs for one value of k. */
template <class S> struct alignas(16) Operands {
    using Real = typename S::Real;
    using Group = Pack<Real, S::group>;
    Real a[S::patch], b[S::patch];

    __device__ __forceinline__ void load(const Tiles<S> &tiles, int k, int row, int col) {
#pragma unroll
        for (int i = 0; i < S::patch; i += S::group)
            *(Group *)&a[i] = *(const Group *)&tiles.a[k][row + i * S::lanes_down];
#pragma unroll
        for (int j = 0; j < S::patch; j += S::group)
            *(Group *)&b[j] = *(const Group *)&tiles.b[k][col + j * S::lanes_across];
    }

    /* Back and forth, so that consecutive multiply-adds share an operand register. */
    __device__ __forceinline__ void add_to(Real (&sums)[S::patch][S::patch]) const {
#pragma unroll
        for (int i = 0; i < S::patch; i++) {
#pragma unroll
            for (int step = 0; step < S::patch; step++) {
                int j = i % 2 ? S::patch - 1 - step : step;
                sums[i][j] = fma(a[i], b[j], sums[i][j]);
            }
        }
    }
};

/* Moves a thread's sums to C or from it. Its first element is at (row, col). */
template <class S, int WIDE, bool STORE>
__device__ __forceinline__ void
move_sums(const gemm_call &p, typename S::Real (&sums)[S::patch][S::patch], int row, int col) {
    using Real = typename S::Real;
#pragma unroll
    for (int i = 0; i < S::patch; i++) {
        int c_row = row + i / S::group * S::group * S::lanes_down + i % S::group;
        if (c_row < (int)blockIdx.y * S::rows || c_row >= p.m) continue;
#pragma unroll
        for (int j = 0; j < S::patch; j += WIDE) {
            int c_col = col + j / S::group * S::group * S::lanes_across + j % S::group;
            if (c_col < (int)blockIdx.x * S::cols || c_col >= p.n ||
                (c_col >= p.skip_from && c_col < p.skip_to))
                continue;
            auto *in_c = (Pack<Real, WIDE> *)((Real *)p.d_c + c_row * p.c_stride + c_col);
            Pack<Real, WIDE> pack = STORE ? Pack<Real, WIDE>{} : *in_c;
#pragma unroll
            for (int w = 0; w < WIDE; w++) {
                if (STORE) pack.v[w] = sums[i][j + w];
                else sums[i][j + w] = pack.v[w];
            }
            if (STORE) *in_c = pack;
        }
    }
}

/* The tile of C that has this block's place in the grid. */
template <class S, int WIDE, bool CHECKED>
__device__ __forceinline__ void multiply_tile(const gemm_call &p) {
    __shared__ __align__(16) Tiles<S> tiles[2];
    int top = (int)blockIdx.y * S::rows, left = (int)blockIdx.x * S::cols;
    if (!CHECKED) top = min(top, p.m - S::rows), left = min(left, p.n - S::cols);
    int warp = (int)threadIdx.x / 32, lane = (int)threadIdx.x % 32;
    int row = warp / S::warps_across * S::lanes_down * S::patch + lane / S::lanes_across * S::group;
    int col =
        warp % S::warps_across * S::lanes_across * S::patch + lane % S::lanes_across * S::group;

    int steps = blocks_for(p.k, S::depth), now = 0;
    Loader<S, WIDE, CHECKED> loader(p, top, left, steps);
    loader.template start_next<true>(tiles[0]);
    typename S::Real sums[S::patch][S::patch] = {};
    if (p.accumulate) move_sums<S, WIDE, false>(p, sums, top + row, left + col);
    wait_for_copies();
    __syncthreads();

    Operands<S> operands[2];
    operands[0].load(tiles[0], 0, row, col);
    for (int step = steps; step > 0; step--) {
        if (step > 1) loader.template start_next<false>(tiles[now ^ 1]);
#pragma unroll
        for (int k = 0; k < S::depth; k++) {
            if (k == S::depth - 1) {
                wait_for_copies();
                __syncthreads(); /* the next tiles are full, and no one reads these any more */
                if (step > 1) now ^= 1;
            }
            operands[(k + 1) % 2].load(tiles[now], (k + 1) % S::depth, row, col);
            operands[k % 2].add_to(sums);
        }
    }
    move_sums<S, WIDE, true>(p, sums, top + row, left + col);
}

template <class S, int WIDE, bool CHECKED>
__global__ void __launch_bounds__(S::threads, S::resident) product_kernel(const gemm_call p) {
    int left = (int)blockIdx.x * S::cols;
    if (left >= p.skip_from && left + S::cols <= p.skip_to) return;
    wait_for_previous_kernel();
    if (!p.d_only_if || *p.d_only_if) multiply_tile<S, WIDE, CHECKED>(p);
}

/* Whether B and C can move GROUP values at a time. */
template <int GROUP> bool is_aligned(const gemm_call &p) {
    return (p.n | p.b_stride | p.c_stride | p.skip_from | p.skip_to) % GROUP == 0 &&
           ((uintptr_t)p.d_b | (uintptr_t)p.d_c) % 16 == 0;
}

template <class S, int WIDE, bool CHECKED = false> int launch(const gemm_call &p) {
    dim3 grid(blocks_for(p.n, S::cols), blocks_for(p.m, S::rows));
    return start(product_kernel<S, WIDE, CHECKED>,
                 {grid, S::threads, (cudaStream_t)p.stream, p.starts_early, false}, p);
}

/* Small is for products that could not give most SMs a Large tile. */
template <class Large, class Small> int multiply(const gemm_call &p) {
    if (p.m < Small::rows || p.n < Small::cols) return launch<Small, 1, true>(p);
    int device, multiprocessors;
    CUDA_TRY(cudaGetDevice(&device));
    CUDA_TRY(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    constexpr int GROUP = Large::group;
    bool aligned = is_aligned<GROUP>(p);
    long long large_tiles = (long long)(p.m / Large::rows) * (p.n / Large::cols);
    if (4 * large_tiles >= 3LL * multiprocessors)
        return aligned ? launch<Large, GROUP>(p) : launch<Large, 1>(p);
    return aligned ? launch<Small, GROUP>(p) : launch<Small, 1>(p);
}

} // namespace gemm
