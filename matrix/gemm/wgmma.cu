/* Hopper's tensor cores and its copy engine.
 * With `mma`, threads spend most of their instructions moving operands: from global memory to
 * shared, and from there to registers. Here they move none. One thread asks the copy engine (TMA)
 * for whole tiles, several steps ahead. A group of four warps then starts a `wgmma`, which reads a
 * 64 x 16 piece of A and a 16 x 128 piece of B straight from shared memory, and goes on by itself.
 *
 * The block has two such groups, each with one patch of the tile. */
#include "mbarrier.cuh"
#include "result_tile.cuh"

#if !defined(__CUEMU__) && CUDART_VERSION >= 12000
#include <cooperative_groups.h>

#include <algorithm>
#endif

namespace gemm {

#if defined(__CUEMU__) || CUDART_VERSION < 12000

const char *wgmma_obstacle() {
    const char *without_cores = mma_obstacle();
    return without_cores ? without_cores : "it needs CUDA 12 or later";
}
int multiply_by_wgmma(const Split &) { return CUDA_STATUS(cudaErrorNotSupported); }

#else

constexpr int GROUP_THREADS = 128, WORKERS = TILE_LINES / PATCH_ROWS * GROUP_THREADS;
constexpr int THREADS = WORKERS + GROUP_THREADS; /* the last group only copies */
constexpr int STAGES = 6, SWIZZLE_BYTES = 1024;  /* the swizzle repeats every 8 lines */
constexpr int PIECES_ACROSS = TILE_LINES / 8;

/* Two blocks can work as a cluster. A pair has one tile of C, and each block takes half of k, which
 * helps when there are too few tiles for the card. Twins have two tiles, one above the other, so
 * one read of B serves both. */
enum Team { ALONE, PAIR, TWINS };

/* A launch's tiles of C, as ResultTile numbers them. */
struct Job {
    Split split;
    int first, end;
};

/* Where a block of a pair receives the other's sums. */
using Inbox = float4[PIECES_ACROSS][GROUP_THREADS];

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

using GroupSums = float[PIECES_ACROSS][4];

/* A thread's place in a ring of stages. `full` ends a phase when a stage has landed, and `empty`
 * when it has been used. */
struct Ring {
    Stage *stages;
    Mbarrier *full, *empty;
    int slot, lap;

    __device__ void move_on() {
        if (++slot == STAGES) slot = 0, lap++;
    }
};

/* The blocks of a pair take the steps in turns. */
template <Team TEAM> static __device__ int count_steps(const Split &split) {
    return TEAM == PAIR ? (split.steps + 1 - (int)blockIdx.x) / 2 : split.steps;
}

template <Team TEAM> static __device__ int first_tile(const Job &job) {
    return job.first + (int)(TEAM == TWINS ? 2 * blockIdx.y + blockIdx.x : blockIdx.y);
}
template <Team TEAM> static __device__ int tiles_at_once() {
    return (int)(TEAM == TWINS ? 2 * gridDim.y : gridDim.y);
}

static __device__ void start_copy(Tile &to, const Tile &from, Mbarrier &landed) {
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
                 "[%0], [%1], %2, [%3];" ::"r"(shared_address(&to)),
                 "l"(&from), "n"((int)sizeof(Tile)), "r"(shared_address(&landed))
                 : "memory");
}

/* Each twin copies half of the tile, into the shared memory of both. */
static __device__ void start_joint_copy(Tile &to, const Tile &from, Mbarrier &landed) {
    unsigned first = blockIdx.x * TILE_LINES / 2 * LINE_CHUNKS;
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
        ".multicast::cluster [%0], [%1], %2, [%3], %4;" ::"r"(shared_address(&to.chunks[first])),
        "l"(&from.chunks[first]), "n"((int)sizeof(Tile) / 2), "r"(shared_address(&landed)),
        "h"((unsigned short)0b11)
        : "memory");
}

template <Team TEAM>
static __device__ void fill_ring(Ring &ring, const Tile *a, const Tile *b, int steps,
                                 bool shares_b) {
#pragma unroll 1
    for (int step = TEAM == PAIR ? (int)blockIdx.x : 0; step < steps;
         step += TEAM == PAIR ? 2 : 1, ring.move_on()) {
        if (ring.lap > 0) ring.empty[ring.slot].wait(ring.lap - 1);
        ring.full[ring.slot].arrive_expecting(sizeof(Stage));
        start_copy(ring.stages[ring.slot].a, a[step], ring.full[ring.slot]);
        if (shares_b) start_joint_copy(ring.stages[ring.slot].b, b[step], ring.full[ring.slot]);
        else start_copy(ring.stages[ring.slot].b, b[step], ring.full[ring.slot]);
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

/* Starts d += a b, or d = a b. */
static __device__ __forceinline__ void wgmma(GroupSums &d, uint64_t a, uint64_t b,
                                             bool adds = true) {
    asm volatile("{ .reg .pred adds;"
                 "setp.ne.b32 adds, %66, 0;"
                 "wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {"
                 "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
                 "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
                 "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
                 "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
                 "}, %64, %65, adds, 1, 1, 0, 0; }"
                 : ALL_OF_D
                 : "l"(a), "l"(b), "r"((int)adds));
}

static __device__ __forceinline__ void end_batch() {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

/* Until no more than RUNNING batches are left. `d` is what the others have computed. */
template <int RUNNING> static __device__ __forceinline__ void wait_for(GroupSums &d) {
    asm volatile("wgmma.wait_group.sync.aligned %64;" : ALL_OF_D : "n"(RUNNING) : "memory");
}

/* A warp is done with a stage. Both twins write to it, so both must hear of that. */
template <Team TEAM> static __device__ void release(Mbarrier &empty) {
    unsigned lane = threadIdx.x % 32;
    if (TEAM == TWINS && lane < 2) empty.arrive_in(lane);
    if (TEAM != TWINS && lane == 0) empty.arrive();
}

/* A short run of high parts goes first, so that the threads add it to their sums, as in mma.cu,
 * while the tensor cores work on the corrections.
 *
 * A run is one step. A very long sum's own rounding hides the bias of two, and as such a product is
 * held back by the card's power, half as many adds make it faster. */
template <Team TEAM>
static __device__ __forceinline__ void drain_ring(Ring &ring, GroupSums &sums,
                                                  GroupSums &corrections, int row, int steps) {
    constexpr int VERY_LONG_STEPS = 192;
    bool runs_twice = steps >= VERY_LONG_STEPS;
    GroupSums run = {};
    int last_slot = 0;
#pragma unroll 1
    for (int step = 0; step < steps; step++, last_slot = ring.slot, ring.move_on()) {
        const Stage &stage = ring.stages[ring.slot];
        uint64_t a = describe(stage.a, row), b = describe(stage.b, 0);
        ring.full[ring.slot].wait(ring.lap);
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
        wgmma(run, a + HIGH, b + HIGH, runs_twice && step % 2);
        wgmma(run, a + HIGH + 2, b + HIGH + 2);
        end_batch();
        wgmma(corrections, a + LOW, b + HIGH);
        wgmma(corrections, a + LOW + 2, b + HIGH + 2);
        wgmma(corrections, a + HIGH, b + LOW);
        wgmma(corrections, a + HIGH + 2, b + LOW + 2);
        end_batch();
        wait_for<1>(run); /* and with it the corrections of the step before */
        if (step > 0) release<TEAM>(ring.empty[last_slot]);
        if (runs_twice && step % 2 == 0 && step + 1 < steps) continue;
#pragma unroll
        for (int i = 0; i < 4 * PIECES_ACROSS; i++) sums[i / 4][i % 4] += run[i / 4][i % 4];
    }
    wait_for<0>(corrections);
    if (steps > 0) release<TEAM>(ring.empty[last_slot]);
}

/* A shallow product would spend as long waiting for its tile of C as multiplying. */
static __device__ void prefetch_result(const gemm_call &p, ResultTile tile) {
    int row = tile.top + (int)threadIdx.x / 2;
    for (int col = tile.left + (int)threadIdx.x % 2 * 32; col < tile.left + TILE_LINES; col += 64)
        if (row < p.m && col < p.n)
            asm volatile("prefetch.global.L2 [%0];" ::"l"((float *)p.d_c + row * p.c_stride + col));
}

/* Block g of a pair finishes the patch of group g. False for the group that gave its sums away. */
static __device__ __forceinline__ bool join_pair(GroupSums &sums, Inbox &inbox, int group) {
    auto pair = cooperative_groups::this_cluster();
    bool finishes = group == (int)blockIdx.x;
    Inbox &of_other = *pair.map_shared_rank(&inbox, group);
    unsigned thread = threadIdx.x % GROUP_THREADS;
#pragma unroll
    for (int i = 0; i < PIECES_ACROSS && !finishes; i++)
        of_other[i][thread] = {sums[i][0], sums[i][1], sums[i][2], sums[i][3]};
    pair.sync(); /* both inboxes are full */
#pragma unroll
    for (int i = 0; i < PIECES_ACROSS && finishes; i++) {
        float4 rest = inbox[i][thread];
        sums[i][0] += rest.x, sums[i][1] += rest.y, sums[i][2] += rest.z, sums[i][3] += rest.w;
    }
    return finishes;
}

/* __syncthreads_or for one group, which has a barrier of its own. */
static __device__ bool any_in_group(bool holds, int group) {
    unsigned any;
    asm volatile("{ .reg .pred own, any;"
                 "setp.ne.u32 own, %1, 0;"
                 "bar.red.or.pred any, %2, %3, own;"
                 "selp.u32 %0, 1, 0, any; }"
                 : "=r"(any)
                 : "r"((unsigned)holds), "r"(group + 1), "n"(GROUP_THREADS));
    return any;
}

template <Team TEAM> static __device__ __forceinline__ void copy_tiles(const Job &job, Ring ring) {
    const Split &split = job.split;
    for (int index = first_tile<TEAM>(job); index < job.end; index += tiles_at_once<TEAM>()) {
        ResultTile tile(split, index);
        if (split.skips(tile.left)) continue;
        bool shares_b = TEAM == TWINS && ResultTile(split, index ^ 1).left == tile.left;
        if (threadIdx.x == WORKERS)
            fill_ring<TEAM>(ring, tile.a_tiles(split), tile.b_tiles(split), split.steps, shares_b);
        __syncwarp();
        if (TEAM == PAIR) cooperative_groups::this_cluster().sync(); /* the one in join_pair */
    }
}

template <Team TEAM>
static __device__ __forceinline__ void multiply_tiles(const Job &job, Ring ring) {
    const Split &split = job.split;
    /* The shuffle tells the compiler that a warp's threads all have the same group. */
    int group = __shfl_sync(~0U, (int)threadIdx.x / GROUP_THREADS, 0);
    for (int index = first_tile<TEAM>(job); index < job.end; index += tiles_at_once<TEAM>()) {
        ResultTile tile(split, index);
        if (split.skips(tile.left)) continue;
        if (split.call.accumulate) prefetch_result(split.call, tile);
        bool is_safe = tile.has_ordinary_lines(split);
        GroupSums sums = {}, corrections = {};
        drain_ring<TEAM>(ring, sums, corrections, group * PATCH_ROWS, count_steps<TEAM>(split));
        correct(sums, corrections);
        if (TEAM == PAIR && !join_pair(sums, *(Inbox *)&ring.stages[STAGES], group)) continue;

        Pieces<PIECES_ACROSS> pieces = {split, tile.top + (int)threadIdx.x / 32 * 16, tile.left};
        bool has_doubt = !is_safe && any_in_group(pieces.has_doubt(sums, corrections), group);
        if (threadIdx.x % GROUP_THREADS == 0) split.doubt(pieces.top, tile.left) = has_doubt;
        if (!has_doubt) pieces.store(sums);
    }
}

#endif

template <Team TEAM>
static __global__ void __launch_bounds__(THREADS, 1) wgmma_kernel([[maybe_unused]] const Job job) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    extern __shared__ char space[];
    __shared__ Mbarrier full[STAGES], empty[STAGES];
    Ring ring = {(Stage *)(space + -shared_address(space) % SWIZZLE_BYTES), full, empty, 0, 0};
    if (threadIdx.x == WORKERS) {
#pragma unroll
        for (int slot = 0; slot < STAGES; slot++)
            full[slot].set_up(1), empty[slot].set_up((TEAM == TWINS ? 2 : 1) * WORKERS / 32);
        Mbarrier::publish();
    }
    /* The barriers are set up, and the other block of a cluster has started. */
    if (TEAM != ALONE) cooperative_groups::this_cluster().sync();
    else __syncthreads();
    wait_for_previous_kernel();
    if (has_few_terms(job.split)) return;

    /* A worker's three sets of 64 sums need more registers than an even share. */
    if (threadIdx.x >= WORKERS) {
        asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
        copy_tiles<TEAM>(job, ring);
    } else {
        asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
        multiply_tiles<TEAM>(job, ring);
    }
    /* A twin may not leave while the other still signals it. */
    if (TEAM == TWINS) cooperative_groups::this_cluster().sync();
#endif
}

/* For any target but sm_90a the kernel is empty, and so has no shared memory. */
const char *wgmma_obstacle() {
    cudaFuncAttributes compiled;
    if (cudaFuncGetAttributes(&compiled, wgmma_kernel<ALONE>) == cudaSuccess &&
        compiled.sharedSizeBytes)
        return nullptr;
    return "it needs a Hopper card, such as an H100, and a build for sm_90a";
}

template <Team TEAM> static int launch(const Job &job, int blocks) {
    constexpr int BYTES =
        SWIZZLE_BYTES + STAGES * sizeof(Stage) + (TEAM == PAIR ? sizeof(Inbox) : 0);
    static const cudaError_t allowed = cudaFuncSetAttribute(
        wgmma_kernel<TEAM>, cudaFuncAttributeMaxDynamicSharedMemorySize, BYTES);
    CUDA_TRY(allowed);
    dim3 grid(TEAM == ALONE ? 1 : 2, blocks);
    return start(wgmma_kernel<TEAM>,
                 {grid, THREADS, (cudaStream_t)job.split.call.stream, true, TEAM != ALONE, BYTES},
                 job);
}

/* A block that stays for many tiles loads the next while it stores the last. But it keeps other
 * kernels off its SM, so on a stream of the caller's it leaves after about 30 microseconds.
 *
 * The SMs take the tiles in waves. If the last would leave half of them idle, it goes to pairs.
 * Twins save power, which is what holds back a long product. They must both have every step. */
int multiply_by_wgmma(const Split &split) {
    constexpr int MOST_BLOCKS = 65535, SHORT_STAY_STEPS = 48, TWINS_FROM_WAVES = 8;
    static const int wave = std::max(1, card_attribute(cudaDevAttrMultiProcessorCount));
    int tiles = split.a_bands * split.b_bands;
    if (split.call.stream && 2 * tiles > wave) {
        int stays =
            blocks_for(blocks_for(tiles, wave), std::max(1, SHORT_STAY_STEPS / split.steps));
        return launch<ALONE>({split, 0, tiles}, std::min({tiles, stays * wave, MOST_BLOCKS}));
    }
    int paired = 2 * (tiles % wave) <= wave ? tiles % wave : 0, alone = tiles - paired;
    bool has_twins = alone >= TWINS_FROM_WAVES * wave && alone % 2 == 0 &&
                     split.call.skip_from >= split.call.skip_to;
    int status = 0;
    if (has_twins) status = launch<TWINS>({split, 0, alone}, wave / 2);
    else if (alone) status = launch<ALONE>({split, 0, alone}, std::min(alone, wave));
    return paired && !status ? launch<PAIR>({split, alone, tiles}, paired) : status;
}

#endif

} // namespace gemm
