/* Rung 7, the tuned scan: one pass, with look-back.
 * Rung 6 moves the data through memory twice. Here a block reads its tile, posts the tile's total,
 * and looks back at the totals before it, so the data is read once and written once. While a block
 * waits for those, its tile lies in shared memory, and the SM's other blocks keep the memory busy.
 *
 * Totals are combined only in aligned groups of 32 tiles, of 32 such groups, and so on. What comes
 * before tile t is then one partial group for each base-32 digit of t. The order never depends on
 * which block ran first, so every run gives the same bits. */
#include "float4.cuh"
#include "mailbox.cuh"
#include "warp.cuh"

/* A warp's share of a tile is ROWS rows, and each lane has four neighbours of every row. */
constexpr unsigned THREADS = 256, WARPS = THREADS / WARP, ROWS = 8, ROW = 4 * WARP;
constexpr unsigned TILE = WARPS * ROWS * ROW, DIGIT_BITS = 5, LEVELS = 5;
static_assert(LEVELS < WARPS, "a warp for each level, and one to post");

/* The posted totals: one for each tile but the last, then one for each full group, and so on.
 * A whole warp calls look_back and post. */
template <reduce_function F> struct Totals {
    Mailboxes<F> mail;
    unsigned posting_tiles;

    static __device__ unsigned digit(unsigned tile, unsigned level) {
        return (tile >> DIGIT_BITS * level) % WARP;
    }

    __device__ unsigned box_of(unsigned tile, unsigned level) const {
        unsigned box = tile >> DIGIT_BITS * level;
        for (unsigned below = 0; below < level; below++) box += posting_tiles >> DIGIT_BITS * below;
        return box;
    }

    __device__ scaled look_back(unsigned tile, unsigned level) const {
        unsigned lane = threadIdx.x % WARP, earlier = digit(tile, level);
        scaled value = identity(F);
        if (lane < earlier) value = mail.wait(box_of(tile, level) - earlier + lane);
        return warp_reduce<F>(value);
    }

    /* The last tile of a group also posts the group's total. */
    __device__ void post(unsigned tile, scaled total) const {
        for (unsigned level = 0;; level++) {
            if (threadIdx.x % WARP == 0) mail.post(box_of(tile, level), total);
            if (digit(tile, level) != WARP - 1) return;
            total = combine(F, look_back(tile, level), total);
        }
    }
};

/* From sm_80 on, a copy can go straight to shared memory, and takes no register on its way. */
static __device__ void start_copy(float4 *to, const float4 *from) {
#if __CUDA_ARCH__ >= 800
    asm volatile(
        "cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((unsigned)__cvta_generic_to_shared(to)),
        "l"(from)
        : "memory");
#else
    *to = *from;
#endif
}

static __device__ void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

/* Stores the results of a row's prefixes. `before` is what precedes the row, and so is the value
 * returned for the next one. The lane's four values `x` begin at element i. */
template <reduce_function F, bool WHOLE>
static __device__ scaled scan_row(scaled4 x, scaled before, value_array out, size_t i) {
    unsigned lane = threadIdx.x % WARP;
    for (int j = 1; j < 4; j++) x.v[j] = combine(F, x.v[j - 1], x.v[j]);
    scaled through_mine = combine(F, before, warp_scan<F>(x.v[3]));
    scaled before_mine = from_lane<F>(through_mine, lane - 1);
    if (lane == 0) before_mine = before;
    for (int j = 0; j < 4; j++) x.v[j] = finish(F, combine(F, before_mine, x.v[j]), i + j + 1);
    if (WHOLE && F != MUL)
        __stcs((float4 *)out.data + i / 4, to_float4(x)); /* which the cache need not keep */
    else
        for (int j = 0; j < 4; j++) store(F, out, i + j, x.v[j]);
    return from_lane<F>(through_mine, WARP - 1);
}

/* Only the last tile is not WHOLE. It is read with checks, straight from global memory. */
template <reduce_function F, bool WHOLE>
static __device__ void scan_tile(value_array in, value_array out, Totals<F> totals, unsigned tile,
                                 float4 (*rows)[THREADS]) {
    __shared__ scaled of_warp[WARPS], of_level[LEVELS];
    unsigned warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    size_t start = (size_t)tile * TILE + (warp * ROWS * ROW + lane * 4);
    for (size_t r = 0; WHOLE && r < ROWS; r++)
        start_copy(&rows[r][threadIdx.x], (const float4 *)in.data + start / 4 + r * WARP);
    wait_for_copies(); /* a thread reads only what it copied, so this needs no barrier */
    auto my_four = [&](size_t r) {
        return WHOLE ? from_float4<F>(rows[r][threadIdx.x]) : load4_checked<F>(in, start + r * ROW);
    };

    scaled total = identity(F);
#pragma unroll
    for (size_t r = 0; r < ROWS; r++) total = combine(F, total, total_of<F>(my_four(r)));
    total = warp_reduce<F>(total);
    if (lane == 0) of_warp[warp] = total;
    __syncthreads(); /* every warp has reported */

    if (WHOLE && warp == WARPS - 1)
        totals.post(tile, warp_reduce<F>(lane < WARPS ? of_warp[lane] : identity(F)));
    if (warp < LEVELS) {
        scaled earlier = totals.look_back(tile, warp);
        if (lane == 0) of_level[warp] = earlier;
    }
    scaled before = warp_reduce<F>(lane < warp ? of_warp[lane] : identity(F));
    __syncthreads(); /* every level has been looked up */

    for (scaled earlier : of_level) before = combine(F, earlier, before);
#pragma unroll
    for (size_t r = 0; r < ROWS; r++)
        before = scan_row<F, WHOLE>(my_four(r), before, out, start + r * ROW);
}

template <reduce_function F>
static __global__ void __launch_bounds__(THREADS)
    scan_kernel(value_array in, value_array out, Totals<F> totals, unsigned *next_tile) {
    /* Blocks may start in any order. As each draws its tile from a counter, it waits only for
     * blocks that have started. The counter wraps to 0 with the last, ready for the next call. */
    __shared__ unsigned tile;
    __shared__ float4 rows[ROWS][THREADS];
    unsigned last = gridDim.x - 1;
    if (threadIdx.x == 0) tile = last > 0 ? atomicInc(next_tile, last) : 0;
    __syncthreads(); /* the tile is known */
    if (tile < last) scan_tile<F, true>(in, out, totals, tile, rows);
    else scan_tile<F, false>(in, out, totals, tile, rows);
}

/* The scratch is the counter, and then the mailboxes. One tile needs neither. */
template <reduce_function F> static int launch(const reduce_call *call) {
    if (int status = next_stamp(call->scratch)) return status;
    unsigned tiles = (unsigned)blocks_for(call->count, TILE);
    mail_word *d_counter = (mail_word *)call->scratch->d_memory;
    Totals<F> totals = {{tiles > 1 ? d_counter + 1 : nullptr, call->scratch->calls}, tiles - 1};
    value_array out = {call->d_out, call->count, false};
    scan_kernel<F><<<tiles, THREADS>>>(input_of(call), out, totals, (unsigned *)d_counter);
    return LAUNCH_STATUS();
}

static int run(const reduce_call *call) { return VERSION_OF(launch, call->function)(call); }

static reduce_needs needs(const reduce_call *call) {
    size_t words = 0, depth = 2 * ROWS + ceil_log2(THREADS) + 4;
    for (size_t posts = blocks_for(call->count, TILE) - 1; posts > 0; posts /= WARP) {
        words += posts * mailbox_words(call->function);
        depth += DIGIT_BITS + 2;
    }
    return {words ? (1 + words) * sizeof(mail_word) : 0, depth};
}

const reduce_kernel tuned_scan = {needs, run};
