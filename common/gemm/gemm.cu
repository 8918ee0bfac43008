/* Double buffering.
 * With one pair of shared tiles a block loads, waits, computes and waits again. Here there are two
 * pairs: the next streams in while this one is used, and one barrier a step is enough. A thread's
 * operands are doubled in the same way, so shared memory's latency is hidden too.
 *
 * The inner loop has no bounds checks. The odd remainder of k is taken first, and a tile that would
 * hang over the edge of C slides back inside and stores only the part that is its own. */
#include "gemm.h"

#include <stdint.h>

#include "async_copy.cuh"
#include "cuda_try.h"

namespace {

/* A block computes ROWS x COLS of C, DEPTH of k a step. A thread holds PATCH x PATCH sums, in
 * groups of 4 x 4 that lie a warp's width apart, so its operands are conflict-free float4 loads. */
template <int ROWS, int COLS, int DEPTH, int PATCH, int RESIDENT> struct Shape {
    static constexpr int rows = ROWS, cols = COLS, depth = DEPTH, patch = PATCH;
    static constexpr int threads = ROWS * COLS / (PATCH * PATCH), resident = RESIDENT;
    static constexpr int lanes_down = 4, lanes_across = 8;
    static constexpr int warps_across = COLS / (lanes_across * PATCH);
    static_assert(threads % 32 == 0 && DEPTH % 8 == 0 && PATCH % 4 == 0);
};
using Large = Shape<64, 128, 16, 8, 3>;
using Small = Shape<32, 32, 32, 4, 4>; /* for products too small to give every SM a Large tile */

template <class S> struct Tiles {
    float a[S::depth][S::rows + 4]; /* transposed; the padding spreads its stores over the banks */
    float b[S::depth][S::cols];
};

struct Product {
    int m, n, k;
    gemm_operand a, b;
    float *c;
    size_t c_stride;
};

/* One thread's share of moving A and B into shared memory. B moves WIDE floats at a time. With
 * TINY, C may be smaller than a tile, so there is nowhere to slide to and every load is checked. */
template <class S, int WIDE, bool TINY> struct Loader {
    static constexpr int a_across = 8, a_down = S::threads / a_across;
    static constexpr int b_across = WIDE == 1 ? 32 : S::cols / WIDE, b_down = S::threads / b_across;

    const Product &p;
    int a_row, a_k, b_k, b_col; /* within the tile */
    int rows_left, cols_left, k_start;
    const float *a, *b;

    __device__ Loader(const Product &product, int top, int left, int steps) : p(product) {
        int thread = (int)threadIdx.x;
        a_row = thread / a_across, a_k = thread % a_across;
        b_k = thread / b_across, b_col = thread % b_across * WIDE;
        rows_left = p.m - top, cols_left = p.n - left;
        k_start = p.k - steps * S::depth; /* 0 or below: the first step has the short tile */
        a = p.a.d_values + (ptrdiff_t)p.a.stride * (top + a_row) + k_start + a_k;
        b = p.b.d_values + (ptrdiff_t)p.b.stride * (k_start + b_k) + left + b_col;
    }

    template <bool FIRST> __device__ __forceinline__ void start_next(Tiles<S> &tiles) {
#pragma unroll
        for (int i = 0; i < S::rows; i += a_down) {
#pragma unroll
            for (int k = 0; k < S::depth; k += a_across) {
                bool present =
                    (!FIRST || k_start + a_k + k >= 0) && (!TINY || a_row + i < rows_left);
                copy_async<1>(&tiles.a[a_k + k][a_row + i], a + i * p.a.stride + k, present);
            }
        }
#pragma unroll
        for (int k = 0; k < S::depth; k += b_down) {
#pragma unroll
            for (int j = 0; j < S::cols; j += b_across * WIDE) {
                bool present =
                    (!FIRST || k_start + b_k + k >= 0) && (!TINY || b_col + j < cols_left);
                copy_async<WIDE>(&tiles.b[b_k + k][b_col + j], b + k * p.b.stride + j, present);
            }
        }
        a += S::depth;
        b += S::depth * p.b.stride;
    }
};

/* What one thread needs for one value of k. */
template <class S> struct alignas(16) Operands {
    float a[S::patch], b[S::patch];

    __device__ __forceinline__ void load(const Tiles<S> &tiles, int k, int row, int col) {
#pragma unroll
        for (int i = 0; i < S::patch; i += 4)
            *(float4 *)&a[i] = *(const float4 *)&tiles.a[k][row + i * S::lanes_down];
#pragma unroll
        for (int j = 0; j < S::patch; j += 4)
            *(float4 *)&b[j] = *(const float4 *)&tiles.b[k][col + j * S::lanes_across];
    }

    /* Back and forth, so that consecutive multiply-adds share an operand register. */
    __device__ __forceinline__ void add_to(float (&sums)[S::patch][S::patch]) const {
#pragma unroll
        for (int i = 0; i < S::patch; i++) {
#pragma unroll
            for (int step = 0; step < S::patch; step++) {
                int j = i % 2 ? S::patch - 1 - step : step;
                sums[i][j] = fmaf(a[i], b[j], sums[i][j]);
            }
        }
    }
};

template <class S, int WIDE, bool TINY>
__global__ void __launch_bounds__(S::threads, S::resident) product_kernel(const Product p) {
    __shared__ __align__(16) Tiles<S> tiles[2];
    int own_top = (int)blockIdx.y * S::rows, own_left = (int)blockIdx.x * S::cols;
    int top = TINY ? own_top : min(own_top, p.m - S::rows);
    int left = TINY ? own_left : min(own_left, p.n - S::cols);
    int warp = (int)threadIdx.x / 32, lane = (int)threadIdx.x % 32;
    int row = warp / S::warps_across * S::lanes_down * S::patch + lane / S::lanes_across * 4;
    int col = warp % S::warps_across * S::lanes_across * S::patch + lane % S::lanes_across * 4;

    int steps = blocks_for(p.k, S::depth), now = 0;
    Loader<S, WIDE, TINY> loader(p, top, left, steps);
    loader.template start_next<true>(tiles[0]);
    wait_for_copies();
    __syncthreads();

    float sums[S::patch][S::patch] = {};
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

#pragma unroll
    for (int i = 0; i < S::patch; i++) {
        int c_row = top + row + i / 4 * 4 * S::lanes_down + i % 4;
        if (c_row < own_top || (TINY && c_row >= p.m)) continue;
#pragma unroll
        for (int j = 0; j < S::patch; j++) {
            int c_col = left + col + j / 4 * 4 * S::lanes_across + j % 4;
            if (c_col >= own_left && (!TINY || c_col < p.n))
                p.c[c_row * p.c_stride + c_col] = sums[i][j];
        }
    }
}

template <class S, int WIDE, bool TINY = false> int launch(const Product &p) {
    dim3 grid(blocks_for(p.n, S::cols), blocks_for(p.m, S::rows));
    product_kernel<S, WIDE, TINY><<<grid, S::threads>>>(p);
    return LAUNCH_STATUS();
}

} // namespace

int gemm_f32(int m, int n, int k, gemm_operand a, gemm_operand b, float *d_c, size_t c_stride) {
    Product p = {m, n, k, a, b, d_c, c_stride};
    if (m < Small::rows || n < Small::cols) return launch<Small, 1, true>(p);

    int device, multiprocessors;
    CUDA_TRY(cudaGetDevice(&device));
    CUDA_TRY(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    long long large_tiles = (long long)(m / Large::rows) * (n / Large::cols);
    bool aligned = n % 4 == 0 && b.stride % 4 == 0 && (uintptr_t)b.d_values % sizeof(float4) == 0;
    if (4 * large_tiles >= 3LL * multiprocessors)
        return aligned ? launch<Large, 4>(p) : launch<Large, 1>(p);
    return aligned ? launch<Small, 4>(p) : launch<Small, 1>(p);
}
