/* Rung 7, the tuned scan: one pass, with look-back.
 * Rung 6 moves the data through memory twice. Here a block reads a tile, posts the tile's total,
 * and looks back at the totals before it, so the data is read once and written once.
 *
 * A block that looked back at once would wait for its slowest neighbour, and memory would idle. So
 * each multiprocessor has one block, which takes tile after tile and parks them in shared memory.
 * It scans a tile some rounds later, when the totals before it have long been posted. */
#include "float4.cuh"
#include "totals.cuh"

/* A warp's share of a tile is some rows, and each lane has four neighbours of every row. */
constexpr unsigned THREADS = 512, WARPS = THREADS / WARP, ROW = 4 * WARP;
constexpr unsigned MOST_PARKED = 3, AHEAD_BYTES = 2 << 20, NO_TILE = ~0U;
static_assert(LEVELS < WARPS, "a warp for each level, and one to post");

/* One tile fits the shared memory of every card. A product's results are four times as large. */
constexpr __host__ __device__ unsigned rows_for(reduce_function function) {
    return function == MUL ? 2 : 7;
}
constexpr __host__ __device__ unsigned tile_for(reduce_function function) {
    return WARPS * ROW * rows_for(function);
}

/* The index of this thread's first value. */
template <reduce_function F> static __device__ size_t start_in(unsigned tile) {
    return (size_t)tile * tile_for(F) +
           (threadIdx.x / WARP * rows_for(F) * ROW + threadIdx.x % WARP * 4);
}

/* Asks for a cache line, so that the block that soon draws it need not wait for the memory. */
static __device__ void prefetch(const float *address) {
#if __CUDA_ARCH__ >= 700
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#else
    (void)address;
#endif
}

template <reduce_function F>
static __device__ void load_tile(value_array in, unsigned tile, float4 *rows) {
    const float *values = (const float *)in.data;
    size_t start = start_in<F>(tile), first = (size_t)tile * tile_for(F);
    if (first + tile_for(F) <= in.count)
        for (size_t r = 0; r < rows_for(F); r++)
            rows[r] = *(const float4 *)&values[start + r * ROW];
    else
        for (size_t r = 0; r < rows_for(F); r++) rows[r] = load4_checked<F>(in, start + r * ROW);
    size_t line = size_t{32} * threadIdx.x, ahead = first + AHEAD_BYTES / sizeof(float) + line;
    if (line < tile_for(F) && ahead < in.count) prefetch(&values[ahead]);
}

/* Stores the results of one row, in which this lane's values `x` begin at element i. `before` is
 * what precedes the row. Returns what precedes the next. */
template <reduce_function F>
static __device__ scaled scan_row(scaled4 x, scaled before, value_array out, size_t i) {
    unsigned lane = threadIdx.x % WARP;
    for (int j = 1; j < 4; j++) x.v[j] = combine(F, x.v[j - 1], x.v[j]);
    scaled through_mine = combine(F, before, warp_scan<F>(x.v[3]));
    scaled before_mine = from_lane<F>(through_mine, lane - 1);
    if (lane == 0) before_mine = before;
    for (int j = 0; j < 4; j++) x.v[j] = finish(F, combine(F, before_mine, x.v[j]), i + j + 1);
    store4<F>(out, i, x);
    return from_lane<F>(through_mine, WARP - 1);
}

/* In each round a block reads one tile, and scans the one that it read `parked` rounds ago.
 *
 * Tiles are drawn from a counter, so a block waits only for blocks that have started. Each block
 * draws one too many, which brings the counter round to 0 for the next call. */
template <reduce_function F>
static __global__ void __launch_bounds__(THREADS, 1)
    scan_kernel(value_array in, value_array out, Totals<F> totals, unsigned *counter,
                unsigned parked) {
    constexpr unsigned ROWS = rows_for(F), KEPT = 8;
    extern __shared__ float4 parking[];
    /* What the warps tell each other in a round, kept long enough that one barrier will do. */
    static_assert(MOST_PARKED + 2 < KEPT);
    __shared__ unsigned tile_of[KEPT];
    __shared__ scaled of_warp[KEPT][WARPS], of_level[KEPT][LEVELS];
    unsigned warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    unsigned tiles = totals.posting_tiles + 1, last_draw = tiles + gridDim.x - 1;
    bool draws = threadIdx.x == THREADS - 1 && tiles > 1;
    if (threadIdx.x == THREADS - 1) tile_of[0] = draws ? atomicInc(counter, last_draw) : 0;
    __syncthreads(); /* the first tile is known */

    for (unsigned round = 0;; round++) {
        unsigned now = round % KEPT, then = (round - parked) % KEPT;
        unsigned fresh = tile_of[now], old = round >= parked ? tile_of[then] : NO_TILE;
        if (old >= tiles && (round >= parked || tile_of[0] >= tiles)) return;

        /* The loads, the draw and the look-back all wait for memory at the same time. */
        float4 rows[ROWS] = {};
        if (fresh < tiles) load_tile<F>(in, fresh, rows);
        unsigned next = draws && fresh < tiles ? atomicInc(counter, last_draw) : NO_TILE;
        if (old < tiles && warp < LEVELS) {
            scaled earlier = totals.look_back(old, warp);
            if (lane == 0) of_level[now][warp] = earlier;
        }
        scaled total = identity(F);
        for (float4 row : rows) total = combine(F, total, total_of<F>(from_float4<F>(row)));
        total = warp_reduce<F>(total);
        if (lane == WARP - 1) of_warp[now][warp] = total;
        if (threadIdx.x == THREADS - 1) tile_of[(now + 1) % KEPT] = next;
        __syncthreads(); /* every warp has reported */

        if (warp == WARPS - 1 && fresh < totals.posting_tiles)
            totals.post(fresh, warp_reduce<F>(lane < WARPS ? of_warp[now][lane] : identity(F)));
        /* A thread reads back only what it parked itself, so this needs no barrier. */
        float4 *place = &parking[round % parked * ROWS * THREADS + threadIdx.x];
        if (old < tiles) {
            scaled before = warp_reduce<F>(lane < warp ? of_warp[then][lane] : identity(F));
            for (scaled earlier : of_level[now]) before = combine(F, earlier, before);
#pragma unroll
            for (size_t r = 0; r < ROWS; r++)
                before = scan_row<F>(from_float4<F>(place[r * THREADS]), before, out,
                                     start_in<F>(old) + r * ROW);
        }
        for (size_t r = 0; r < ROWS; r++) place[r * THREADS] = rows[r];
    }
}

static int lesser(int a, int b) { return a < b ? a : b; }

/* The scratch is the counter, and then the mailboxes. One tile needs neither. */
template <reduce_function F> static int launch(const reduce_call *call) {
    constexpr int TILE_BYTES = tile_for(F) * sizeof(float), OTHER_BYTES = 4096;
    static int multiprocessors, fitting; /* asked once, as a lab keeps to one card */
    if (fitting == 0) {
        int device, bytes;
        CUDA_TRY(cudaGetDevice(&device));
        CUDA_TRY(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
        CUDA_TRY(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
        bytes -= OTHER_BYTES;
        CUDA_TRY(cudaFuncSetAttribute(scan_kernel<F>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      bytes));
        fitting = lesser(bytes / TILE_BYTES, MOST_PARKED);
    }
    if (int status = next_stamp(call->scratch)) return status;
    int tiles = (int)blocks_for(call->count, tile_for(F)), blocks = lesser(tiles, multiprocessors);
    unsigned parked = lesser(fitting, blocks_for(tiles, blocks));
    mail_word *d_counter = (mail_word *)call->scratch->d_memory;
    Totals<F> totals = {{tiles > 1 ? d_counter + 1 : nullptr, call->scratch->calls}, tiles - 1U};
    value_array out = {call->d_out, call->count, false};
    scan_kernel<F><<<blocks, THREADS, parked * TILE_BYTES>>>(input_of(call), out, totals,
                                                             (unsigned *)d_counter, parked);
    return LAUNCH_STATUS();
}

static int run(const reduce_call *call) { return VERSION_OF(launch, call->function)(call); }

static reduce_needs needs(const reduce_call *call) {
    size_t words = 0, depth = 2 * rows_for(call->function) + ceil_log2(THREADS) + 4;
    size_t tiles = blocks_for(call->count, tile_for(call->function));
    for (size_t posts = tiles - 1; posts > 0; posts /= WARP) {
        words += posts * mailbox_words(call->function);
        depth += DIGIT_BITS + 2;
    }
    return {words ? (1 + words) * sizeof(mail_word) : 0, depth};
}

const reduce_kernel tuned_scan = {needs, run};
