/* The f64 product on tensor cores. Unlike those for halves, they round as a fused multiply-add
 * does, so there is nothing to split or guard. On an A100 or H100 they are twice as fast.
 *
 * A warp holds its part of C as pieces of 16 x 8, and one `mma` adds 8 values of k to a piece.
 * Tiles of A and B stream into a ring in shared memory, several steps ahead of their use. */
#include <stdint.h>

#include "async_copy.cuh"
#include "gemm.h"
#include "launch.cuh"

#ifdef __CUEMU__

int gemm_f64_fastest(const gemm_call *call) { return gemm_f64(call); }

#else

namespace {

/* A block has four warps, in two rows of two. */
constexpr int ROWS = 64, COLS = 64, DEPTH = 16, STAGES = 3, THREADS = 128, RESIDENT = 4;

/* The padding puts the 16 values that half a warp reads into different banks. */
struct Stage {
    double a[ROWS][DEPTH + 4], b[DEPTH][COLS + 4];
};

#if __CUDA_ARCH__ >= 800

constexpr int WARP_ROWS = ROWS / 2, WARP_COLS = COLS / 2;
using Sums = double[WARP_ROWS / 16][WARP_COLS / 8][4];

/* c += a b. With g = lane / 4 and t = lane % 4, a thread has A's rows g and g + 8 at k = t and then
 * at t + 4, B's column g at the same k, and C's columns 2t and 2t + 1 in those two rows. */
__device__ __forceinline__ void mma(double (&c)[4], const double (&a)[4], const double (&b)[2]) {
#if __CUDA_ARCH__ >= 900 /* Hopper reaches its rate only with the larger shape */
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
        "{%8, %9}, {%0, %1, %2, %3};"
        : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
        : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]));
#else
#pragma unroll
    for (int i = 0; i < 4; i++)
        asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+d"(c[i % 2 * 2]), "+d"(c[i % 2 * 2 + 1])
            : "d"(a[i]), "d"(b[i / 2]));
#endif
}

/* Starts copying one step's tiles, WIDE values at a time. Past the edges they are 0. */
template <int WIDE>
__device__ __forceinline__ void fill(Stage &stage, const gemm_call &p, int top, int left, int k) {
    constexpr int A_ACROSS = DEPTH / WIDE, B_ACROSS = COLS / WIDE;
    int row = (int)threadIdx.x / A_ACROSS, col = (int)threadIdx.x % A_ACROSS * WIDE;
    const double *a = (const double *)p.d_a + p.a_stride * (top + row) + k + col;
#pragma unroll
    for (int i = 0; i < ROWS; i += THREADS / A_ACROSS)
        copy_async<WIDE>(&stage.a[row + i][col], a + i * p.a_stride,
                         top + row + i < p.m && k + col < p.k);
    row = (int)threadIdx.x / B_ACROSS, col = (int)threadIdx.x % B_ACROSS * WIDE;
    const double *b = (const double *)p.d_b + p.b_stride * (k + row) + left + col;
#pragma unroll
    for (int i = 0; i < DEPTH; i += THREADS / B_ACROSS)
        copy_async<WIDE>(&stage.b[row + i][col], b + i * p.b_stride,
                         k + row + i < p.k && left + col < p.n);
}

/* Moves a thread's sums to C or from it. Its first element is at (row, col). */
template <int WIDE, bool STORE>
__device__ __forceinline__ void move_sums(const gemm_call &p, Sums &sums, int row, int col) {
#pragma unroll
    for (int i = 0; i < WARP_ROWS / 8; i++) {
        double *line = (double *)p.d_c + p.c_stride * (row + 8 * i) + col;
#pragma unroll
        for (int j = 0; j < WARP_COLS / 4; j += WIDE) {
            int offset = j / 2 * 8 + j % 2, at = col + offset;
            if (row + 8 * i >= p.m || at >= p.n || (at >= p.skip_from && at < p.skip_to)) continue;
            double *own = &sums[i / 2][j / 2][i % 2 * 2 + j % 2];
            Pack<double, WIDE> &in_c = *(Pack<double, WIDE> *)(line + offset), pack;
            if (!STORE) pack = in_c;
#pragma unroll
            for (int w = 0; w < WIDE; w++) STORE ? pack.v[w] = own[w] : own[w] = pack.v[w];
            if (STORE) in_c = pack;
        }
    }
}

/* Adds 8 values of k. The warp's part of the tile starts at (top, left). */
__device__ __forceinline__ void add_terms(Sums &sums, const Stage &stage, int top, int left,
                                          int k) {
    int g = (int)threadIdx.x % 32 / 4, t = (int)threadIdx.x % 4;
    double b[WARP_COLS / 8][2];
#pragma unroll
    for (int j = 0; j < WARP_COLS / 4; j++)
        b[j / 2][j % 2] = stage.b[k + t + j % 2 * 4][left + j / 2 * 8 + g];
#pragma unroll
    for (int i = 0; i < WARP_ROWS / 16; i++) {
        double a[4];
#pragma unroll
        for (int e = 0; e < 4; e++) a[e] = stage.a[top + 16 * i + g + e % 2 * 8][k + t + e / 2 * 4];
#pragma unroll
        for (int j = 0; j < WARP_COLS / 8; j++) mma(sums[i][j], a, b[j]);
    }
}

template <int WIDE> __device__ __forceinline__ void multiply_tile(const gemm_call &p) {
    extern __shared__ uint4 space[];
    auto *ring = (Stage *)space;
    /* Blocks that run together cover a patch of C, and share their operands in the L2 cache. */
    constexpr int PATCH = 12;
    int across = blocks_for(p.n, COLS), first = (int)blockIdx.x / (PATCH * across) * PATCH;
    int inside = (int)blockIdx.x % (PATCH * across);
    int height = min(PATCH, blocks_for(p.m, ROWS) - first);
    int top = (first + inside % height) * ROWS, left = inside / height * COLS;
    if (left >= p.skip_from && min(left + COLS, p.n) <= p.skip_to) return;
    wait_for_previous_kernel();

    int steps = blocks_for(p.k, DEPTH), warp = (int)threadIdx.x / 32;
    auto start_step = [&](int step) {
        if (step < steps) fill<WIDE>(ring[step % STAGES], p, top, left, step * DEPTH);
        asm volatile("cp.async.commit_group;" ::: "memory");
    };
    int warp_top = warp / 2 * WARP_ROWS, warp_left = warp % 2 * WARP_COLS;
    int row = top + warp_top + (int)threadIdx.x % 32 / 4;
    int col = left + warp_left + (int)threadIdx.x % 4 * 2;
#pragma unroll 1
    for (int step = 0; step < STAGES - 1; step++) start_step(step);
    Sums sums = {};
    if (p.accumulate) move_sums<WIDE, false>(p, sums, row, col);
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
        asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
        __syncthreads(); /* this step's tiles are full, and no one reads the last step's any more */
#pragma unroll
        for (int k = 0; k < DEPTH; k += 8) {
            add_terms(sums, ring[step % STAGES], warp_top, warp_left, k);
            if (k == 0) start_step(step + STAGES - 1);
        }
    }
    move_sums<WIDE, true>(p, sums, row, col);
}

#endif

template <int WIDE>
__global__ void __launch_bounds__(THREADS, RESIDENT)
    dmma_kernel([[maybe_unused]] const gemm_call p) {
#if __CUDA_ARCH__ >= 800
    multiply_tile<WIDE>(p);
#endif
}

/* Graphics cards have the instruction too, but only a few slow units for doubles behind it. */
bool has_fast_cores() {
    cudaFuncAttributes compiled;
    int device, floats_per_double;
    return !cudaFuncGetAttributes(&compiled, dmma_kernel<1>) && compiled.ptxVersion >= 80 &&
           !cudaGetDevice(&device) &&
           !cudaDeviceGetAttribute(&floats_per_double, cudaDevAttrSingleToDoublePrecisionPerfRatio,
                                   device) &&
           floats_per_double <= 2;
}

} // namespace

int gemm_f64_fastest(const gemm_call *call) {
    static const bool is_fast = has_fast_cores();
    if (!is_fast) return gemm_f64(call);
    const gemm_call &p = *call;
    bool in_pairs = (p.n | p.k | p.skip_from | p.skip_to) % 2 == 0 &&
                    (p.a_stride | p.b_stride | p.c_stride) % 2 == 0 &&
                    ((uintptr_t)p.d_a | (uintptr_t)p.d_b | (uintptr_t)p.d_c) % 16 == 0;
    auto *kernel = in_pairs ? dmma_kernel<2> : dmma_kernel<1>;
    constexpr int BYTES = STAGES * sizeof(Stage);
    CUDA_TRY(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, BYTES));
    unsigned tiles = blocks_for(p.m, ROWS) * blocks_for(p.n, COLS);
    return start(kernel, {tiles, THREADS, (cudaStream_t)p.stream, p.starts_early, false, BYTES}, p);
}

#endif
