/* Tensor cores, a warp at a time.
 * A multiply-add gives a warp 32 results. One `mma` gives it the product of a 16 x 16 piece of A
 * and a 16 x 8 piece of B, which is 2,048 of them. It takes halves, so every product is done three
 * times over (see split.cuh), and that is still faster.
 *
 * A tensor core cuts its sums off where a float would round. Over thousands of terms of one sign
 * that adds up to a bias. So it sums only a short run, from zero, and an ordinary add takes it from
 * there. The corrections are 2^11 times less important, and need no such care. */
#include "async_copy.cuh"
#include "result_tile.cuh"

namespace gemm {

#ifdef __CUEMU__

const char *mma_obstacle() { return "it needs a GPU: the emulator has no tensor cores"; }
int multiply_by_mma(const Split &) { return CUDA_STATUS(cudaErrorNotSupported); }

#else

constexpr int THREADS = 256, STAGES = 2;
constexpr int SHARED_BYTES = STAGES * sizeof(Stage); /* all that sm_75 has */

#if __CUDA_ARCH__ >= 750

constexpr int WARP_ROWS = PATCH_ROWS, WARP_COLS = 32;

/* 16 lines by 16 values of k, spread over a warp's registers as `mma` wants them. Registers 0 and 2
 * hold the first 8 lines, and 0 and 1 the first 8 values of k. */
struct Fragment {
    unsigned r[4];

    __device__ __forceinline__ void load(const Tile &tile, int line, int chunk) {
        unsigned lane = threadIdx.x % 32;
        const uint4 *from =
            &tile.chunks[line * LINE_CHUNKS] + Tile::place(lane % 16, chunk + lane / 16);
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
                     : "r"((unsigned)__cvta_generic_to_shared(from))
                     : "memory");
    }
};

/* d += a b, for the first or the second 8 columns of b. Before sm_80 it takes two instructions. */
static __device__ __forceinline__ void mma(float (&d)[4], const Fragment &a, const Fragment &b,
                                           int second) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(a.r[0]), "r"(a.r[1]), "r"(a.r[2]), "r"(a.r[3]), "r"(b.r[second]),
          "r"(b.r[second + 2]));
#else
#pragma unroll
    for (int k = 0; k < 4; k += 2)
        asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
            "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
            : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
            : "r"(a.r[k]), "r"(a.r[k + 1]), "r"(b.r[k + second]));
#endif
}

static __device__ __forceinline__ void start_copy(Tile &to, const Tile &from) {
#pragma unroll
    for (int i = 0; i < TILE_LINES * LINE_CHUNKS; i += THREADS)
        copy_async<1>(&to.chunks[i + threadIdx.x], &from.chunks[i + threadIdx.x], true);
}

using WarpSums = float[WARP_ROWS / 16][WARP_COLS / 8][4];

/* Adds the 16 values of k from `chunk` to the warp's part of the tile, at (row, col). */
static __device__ __forceinline__ void add_terms(WarpSums &sums, WarpSums &corrections,
                                                 const Stage &stage, int chunk, int row, int col) {
    Fragment a_high, a_low, b_high[WARP_COLS / 16], b_low[WARP_COLS / 16];
#pragma unroll
    for (int j = 0; j < WARP_COLS / 16; j++) {
        b_high[j].load(stage.b, col + 16 * j, HIGH + chunk);
        b_low[j].load(stage.b, col + 16 * j, LOW + chunk);
    }
#pragma unroll
    for (int i = 0; i < WARP_ROWS / 16; i++) {
        a_high.load(stage.a, row + 16 * i, HIGH + chunk);
        a_low.load(stage.a, row + 16 * i, LOW + chunk);
#pragma unroll
        for (int j = 0; j < WARP_COLS / 8; j++) {
            float run[4] = {};
            mma(corrections[i][j], a_low, b_high[j / 2], j % 2);
            mma(run, a_high, b_high[j / 2], j % 2);
            mma(corrections[i][j], a_high, b_low[j / 2], j % 2);
#pragma unroll
            for (int e = 0; e < 4; e++) sums[i][j][e] += run[e];
        }
    }
}

static __device__ __forceinline__ void multiply_tile(const Split &split) {
    extern __shared__ Stage stages[];
    ResultTile tile(split, (int)blockIdx.x);
    if (split.skips(tile.left) || has_few_terms(split)) return;
    const Tile *a = tile.a_tiles(split), *b = tile.b_tiles(split);
    int warp = (int)threadIdx.x / 32, across = TILE_LINES / WARP_COLS;
    int row = warp / across * WARP_ROWS, col = warp % across * WARP_COLS;

    WarpSums sums = {}, corrections = {};
    start_copy(stages[0].a, a[0]);
    start_copy(stages[0].b, b[0]);
    bool is_safe = tile.has_ordinary_lines(split);
    for (int step = 0; step < split.steps; step++) {
        wait_for_copies();
        __syncthreads(); /* this stage is full, and no one reads the other any more */
        if (int next = step + 1; next < split.steps) {
            start_copy(stages[next % STAGES].a, a[next]);
            start_copy(stages[next % STAGES].b, b[next]);
        }
#pragma unroll
        for (int chunk = 0; chunk < LOW; chunk += 2)
            add_terms(sums, corrections, stages[step % STAGES], chunk, row, col);
    }

    auto strip = [&](int i) {
        return Pieces<WARP_COLS / 8>{split, tile.top + row + 16 * i, tile.left + col};
    };
    Pieces<WARP_COLS / 8> pieces[] = {strip(0), strip(1), strip(2), strip(3)};
    bool has_doubt = false;
#pragma unroll
    for (int i = 0; i < WARP_ROWS / 16; i++) {
        correct(sums[i], corrections[i]);
        has_doubt |= !is_safe && pieces[i].has_doubt(sums[i], corrections[i]);
    }
    has_doubt = __syncthreads_or(has_doubt);
    if (col == 0 && threadIdx.x % 32 == 0) split.doubt(tile.top + row, tile.left) = has_doubt;
    if (has_doubt) return;
#pragma unroll
    for (int i = 0; i < WARP_ROWS / 16; i++) pieces[i].store(sums[i]);
}

#endif

static __global__ void __launch_bounds__(THREADS, 1)
    mma_kernel([[maybe_unused]] const Split split) {
#if __CUDA_ARCH__ >= 750
    multiply_tile(split);
#endif
}

const char *mma_obstacle() {
    cudaFuncAttributes compiled;
    if (cudaFuncGetAttributes(&compiled, mma_kernel) != cudaSuccess || compiled.ptxVersion < 75)
        return "it needs a card and a build for sm_75 or later";
    bool fits = card_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) >= SHARED_BYTES;
    return fits ? nullptr : "it needs 64 KiB of shared memory for a block";
}

int multiply_by_mma(const Split &split) {
    CUDA_TRY(cudaFuncSetAttribute(mma_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  SHARED_BYTES));
    mma_kernel<<<split.a_bands * split.b_bands, THREADS, SHARED_BYTES,
                 (cudaStream_t)split.call.stream>>>(split);
    return LAUNCH_STATUS();
}

#endif

} // namespace gemm
