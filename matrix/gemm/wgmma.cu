/* Hopper's tensor cores and its copy engine.
 * With `mma`, threads spend most of their instructions moving operands: from global memory to
 * shared, and from there to registers. Here they move none. One thread asks the copy engine (TMA)
 * for whole tiles, several steps ahead. A group of four warps then starts a `wgmma`, which reads a
 * 64 x 16 piece of A and a 16 x 128 piece of B straight from shared memory.
 *
 * The block has two such groups. While one adds its short run to its sums, as in mma.cu, the other
 * keeps the tensor cores busy. */
#include "mbarrier.cuh"
#include "result_tile.cuh"

namespace gemm {

#if defined(__CUEMU__) || CUDART_VERSION < 12000

const char *wgmma_obstacle() {
    const char *without_cores = mma_obstacle();
    return without_cores ? without_cores : "it needs CUDA 12 or later";
}
int multiply_by_wgmma(const gemm_call &, const Split &) {
    return CUDA_STATUS(cudaErrorNotSupported);
}

#else

constexpr int GROUP_THREADS = 128, GROUP_ROWS = 64, GROUPS = TILE_LINES / GROUP_ROWS;
constexpr int WORKERS = GROUPS * GROUP_THREADS, THREADS = WORKERS + 32; /* and the copying warp */
constexpr int STAGES = 6, SWIZZLE_BYTES = 1024; /* the swizzle repeats every 8 lines */

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

using GroupSums = float[TILE_LINES / 8][4];

/* A ring of stages. `full` ends a phase when a stage has landed, and `empty` when it has been used.
 */
struct Ring {
    Stage *stages;
    Mbarrier *full, *empty;
};

static __device__ void start_copy(Tile &to, const Tile &from, Mbarrier &landed) {
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
                 "[%0], [%1], %2, [%3];" ::"r"(shared_address(&to)),
                 "l"(&from), "n"((int)sizeof(Tile)), "r"(shared_address(&landed))
                 : "memory");
}

static __device__ void fill_ring(Ring ring, const Tile *a, const Tile *b, int steps) {
    for (int step = 0; step < steps; step++) {
        int slot = step % STAGES, lap = step / STAGES;
        if (lap > 0) ring.empty[slot].wait(lap - 1);
        ring.full[slot].arrive_expecting(sizeof(Stage));
        start_copy(ring.stages[slot].a, a[step], ring.full[slot]);
        start_copy(ring.stages[slot].b, b[step], ring.full[slot]);
    }
}

/* How `wgmma` finds an operand: its address, the step to the next 8 lines, and the swizzle. Both
 * count 16 bytes, so adding 1 moves on by one chunk. */
static __device__ uint64_t describe(const Tile &tile, int line) {
    uint64_t address = shared_address(&tile.chunks[line * LINE_CHUNKS]) % (1 << 18) / 16;
    return address | 1 << 16 | uint64_t{SWIZZLE_BYTES / 16} << 32 | uint64_t{1} << 62;
}

#define PIECE(i) "+f"(d[i][0]), "+f"(d[i][1]), "+f"(d[i][2]), "+f"(d[i][3])
#define PIECES(i) PIECE(i), PIECE(i + 1), PIECE(i + 2), PIECE(i + 3)
#define ALL_OF_D PIECES(0), PIECES(4), PIECES(8), PIECES(12)

/* Starts d = a b, or d += a b. */
template <bool ADD>
static __device__ __forceinline__ void wgmma(GroupSums &d, uint64_t a, uint64_t b) {
    asm volatile("wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {"
                 "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
                 "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
                 "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
                 "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
                 "}, %64, %65, %66, 1, 1, 0, 0;"
                 : ALL_OF_D
                 : "l"(a), "l"(b), "n"((int)ADD));
}

/* d = one stage's terms. The small ones go first, while d is too small to cut them off. */
static __device__ __forceinline__ void multiply_stage(GroupSums &d, const Stage &stage, int row) {
    uint64_t a = describe(stage.a, row), b = describe(stage.b, 0);
    asm volatile("wgmma.fence.sync.aligned;" : ALL_OF_D::"memory");
    wgmma<false>(d, a + LOW, b + HIGH);
    wgmma<true>(d, a + LOW + 2, b + HIGH + 2);
    wgmma<true>(d, a + HIGH, b + LOW);
    wgmma<true>(d, a + HIGH + 2, b + LOW + 2);
    wgmma<true>(d, a + HIGH, b + HIGH);
    wgmma<true>(d, a + HIGH + 2, b + HIGH + 2);
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
    asm volatile("wgmma.wait_group.sync.aligned 0;" : ALL_OF_D::"memory");
}

static __device__ __forceinline__ void drain_ring(Ring ring, GroupSums &sums, int steps) {
    /* The shuffle tells the compiler that a warp's threads all have the same row. */
    int row = __shfl_sync(0xFFFFFFFF, (int)threadIdx.x / GROUP_THREADS * GROUP_ROWS, 0);
    GroupSums run = {};
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
        int slot = step % STAGES;
        ring.full[slot].wait(step / STAGES);
        multiply_stage(run, ring.stages[slot], row);
        if (threadIdx.x % 32 == 0) ring.empty[slot].arrive();
#pragma unroll
        for (int i = 0; i < TILE_LINES / 2; i++) sums[i / 4][i % 4] += run[i / 4][i % 4];
    }
}

/* A shallow product would spend as long waiting for its tile of C as multiplying. */
static __device__ void prefetch_result(const gemm_call &p, ResultTile tile) {
    int row = tile.top + (int)threadIdx.x / 2;
    for (int col = tile.left + (int)threadIdx.x % 2 * 32; col < tile.left + TILE_LINES; col += 64)
        if (row < p.m && col < p.n)
            asm volatile("prefetch.global.L2 [%0];" ::"l"((float *)p.d_c + row * p.c_stride + col));
}

static __device__ __forceinline__ void multiply_tile(const gemm_call &p, const Split &split) {
    extern __shared__ char space[];
    __shared__ Mbarrier full[STAGES], empty[STAGES];
    ResultTile tile(split);
    if (!tile.has_work(p, split)) return;
    Ring ring = {(Stage *)(space + -shared_address(space) % SWIZZLE_BYTES), full, empty};
    if (threadIdx.x == WORKERS) {
#pragma unroll
        for (int slot = 0; slot < STAGES; slot++)
            full[slot].set_up(1), empty[slot].set_up(WORKERS / 32);
        Mbarrier::publish();
    }
    __syncthreads(); /* the barriers are set up */

    if (threadIdx.x == WORKERS)
        fill_ring(ring, tile.a_tiles(split), tile.b_tiles(split), split.steps);
    if (threadIdx.x >= WORKERS) return;
    if (p.accumulate) prefetch_result(p, tile);
    GroupSums sums = {};
    drain_ring(ring, sums, split.steps);
    store_pieces(p, split, sums, tile.top + (int)threadIdx.x / 32 * 16, tile.left);
}

#endif

static __global__ void __launch_bounds__(THREADS, 1)
    wgmma_kernel([[maybe_unused]] const gemm_call p, [[maybe_unused]] const Split split) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    multiply_tile(p, split);
#endif
}

/* For any target but sm_90a the kernel is empty, and so has no shared memory. */
const char *wgmma_obstacle() {
    cudaFuncAttributes compiled;
    if (cudaFuncGetAttributes(&compiled, wgmma_kernel) == cudaSuccess && compiled.sharedSizeBytes)
        return nullptr;
    return "it needs a Hopper card, such as an H100, and a build for sm_90a";
}

int multiply_by_wgmma(const gemm_call &call, const Split &split) {
    constexpr int BYTES = STAGES * sizeof(Stage) + SWIZZLE_BYTES;
    CUDA_TRY(
        cudaFuncSetAttribute(wgmma_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, BYTES));
    wgmma_kernel<<<split.a_bands * split.b_bands, THREADS, BYTES, (cudaStream_t)call.stream>>>(
        call, split);
    return LAUNCH_STATUS();
}

#endif

} // namespace gemm
