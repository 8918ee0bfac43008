/* The tuned scan: one pass, with look-back.
 * Rung 2 moves the data through memory twice. Here each tile's total is posted, and a block looks
 * back at the totals before its tile, so the data is read once and written once.
 *
 * Totals are folded only in aligned groups of 32 tiles, of 32 such groups, and so on. The prefix of
 * tile t is then one partial group for each base-32 digit of t. The order never depends on which
 * block ran first, so every run gives the same bits.
 *
 * A block that looked back at once would wait for its slowest neighbour, and memory would idle. So
 * it totals one tile and scans another, `lag` tiles behind, whose predecessors reported long ago.
 * That tile was read a moment before, and comes from the L2 cache. */
#include "fours.cuh"
#include "mailbox.cuh"
#include "warp.cuh"

constexpr unsigned THREADS = 256, WARPS = THREADS / WARP, DIGIT_BITS = 5, LEVELS = 5;
static_assert(LEVELS < WARPS, "a warp for each level, and one to post");

/* A thread holds 128 bytes of a tile, as rows of four values. A warp's rows follow one another. */
__host__ __device__ constexpr unsigned rows_for(size_t bytes_each) { return 32 / bytes_each; }
__host__ __device__ constexpr unsigned tile_for(size_t bytes_each) {
    return THREADS * 4 * rows_for(bytes_each);
}

template <class F> struct Share {
    using Value = typename F::Value;
    static constexpr unsigned ROWS = rows_for(sizeof(Value)), TILE = tile_for(sizeof(Value)),
                              ROW = 4 * WARP;
    Four<F> row[ROWS];

    static __device__ size_t start_in(unsigned tile) {
        return (size_t)tile * TILE + (threadIdx.x / WARP * ROWS * ROW + threadIdx.x % WARP * 4);
    }

    template <bool WHOLE, bool LAST_USE>
    __device__ void load(const float *in, unsigned tile, size_t count) {
#pragma unroll
        for (size_t r = 0; r < ROWS; r++)
            row[r].template load<WHOLE, LAST_USE>(in, start_in(tile) + r * ROW, count);
    }

    __device__ Value warp_total() const {
        Value total = row[0].total();
#pragma unroll
        for (unsigned r = 1; r < ROWS; r++) total = F::combine(total, row[r].total());
        return warp_reduce<F>(total);
    }

    /* Turns the warp's values into their prefixes, and returns the last. */
    __device__ Value scan_in_warp() {
        unsigned lane = threadIdx.x % WARP;
        Value rows_before = F::identity();
#pragma unroll
        for (unsigned r = 0; r < ROWS; r++) {
            Value *v = row[r].v;
            for (int j = 1; j < 4; j++) v[j] = F::combine(v[j - 1], v[j]);
            Value through_mine = warp_scan<F>(v[3]),
                  lanes_before = from_lane(through_mine, lane - 1);
            Value before = lane > 0 ? F::combine(rows_before, lanes_before) : rows_before;
            for (int j = 0; j < 4; j++) v[j] = F::combine(before, v[j]);
            rows_before = F::combine(rows_before, from_lane(through_mine, WARP - 1));
        }
        return rows_before;
    }

    template <bool WHOLE>
    __device__ void store(Value *out, unsigned tile, size_t count, Value before) {
#pragma unroll
        for (size_t r = 0; r < ROWS; r++) {
            size_t i = start_in(tile) + r * ROW;
            for (int j = 0; j < 4; j++)
                row[r].v[j] = F::finish(F::combine(before, row[r].v[j]), i + j + 1);
            row[r].template store<WHOLE>(out, i, count);
        }
    }
};

/* The posted totals: one for each tile but the last, then one for each full group, and so on. */
template <class F> struct Totals {
    using Value = typename F::Value;
    Mailbox<Value> *mail;
    unsigned posting_tiles, stamp;

    static __device__ unsigned digit(unsigned tile, unsigned level) {
        return (tile >> DIGIT_BITS * level) % WARP;
    }

    __device__ Mailbox<Value> *holding(unsigned tile, unsigned level) const {
        Mailbox<Value> *first = mail;
        for (unsigned below = 0; below < level; below++)
            first += posting_tiles >> DIGIT_BITS * below;
        return first + (tile >> DIGIT_BITS * level);
    }

    /* A whole warp calls these two. */
    __device__ Value look_back(unsigned tile, unsigned level) const {
        unsigned lane = threadIdx.x % WARP, earlier = digit(tile, level);
        Value value = F::identity();
        if (lane < earlier) value = (holding(tile, level) - earlier + lane)->wait(stamp);
        return warp_reduce<F>(value);
    }

    /* The last tile of a group also posts the group's total. */
    __device__ void post(unsigned tile, Value total) const {
        for (unsigned level = 0;; level++) {
            if (threadIdx.x % WARP == 0) holding(tile, level)->post(total, stamp);
            if (digit(tile, level) != WARP - 1) return;
            total = F::combine(look_back(tile, level), total);
        }
    }
};

template <class F> struct Scan {
    using Value = typename F::Value;
    const float *in;
    Value *out;
    size_t count;
    unsigned lag, *next_ticket;
    Totals<F> totals;
};

/* Totals tile `ticket`, if that is one that posts, and scans the tile `lag` behind, if any. */
template <class F, bool WHOLE>
static __device__ void do_tiles(const Scan<F> &scan, unsigned ticket) {
    using Value = typename F::Value;
    __shared__ Value ahead_of_warp[WARPS], of_warp[WARPS], of_level[LEVELS];
    unsigned warp = threadIdx.x / WARP, lane = threadIdx.x % WARP, tile = ticket - scan.lag;
    bool posts = ticket < scan.totals.posting_tiles, scans = ticket >= scan.lag;

    Share<F> ahead, mine;
    if (posts) ahead.template load<true, false>(scan.in, ticket, scan.count);
    if (scans) mine.template load<WHOLE, true>(scan.in, tile, scan.count);
    Value ahead_total = posts ? ahead.warp_total() : F::identity();
    Value my_total = scans ? mine.scan_in_warp() : F::identity();
    if (lane == 0) ahead_of_warp[warp] = ahead_total, of_warp[warp] = my_total;
    __syncthreads(); /* every warp has reported */

    if (posts && warp == WARPS - 1)
        scan.totals.post(ticket,
                         warp_reduce<F>(lane < WARPS ? ahead_of_warp[lane] : F::identity()));
    if (!scans) return;
    if (warp < LEVELS) {
        Value earlier = scan.totals.look_back(tile, warp);
        if (lane == 0) of_level[warp] = earlier;
    }
    Value before = warp_reduce<F>(lane < warp ? of_warp[lane] : F::identity());
    __syncthreads(); /* every level has been looked up */

    for (const Value &earlier : of_level) before = F::combine(earlier, before);
    mine.template store<WHOLE>(scan.out, tile, scan.count, before);
}

template <class F>
static __global__ void __launch_bounds__(THREADS, 3) scan_kernel(const Scan<F> scan) {
    /* Blocks may start in any order. With tickets, a block waits only for blocks that have started.
     * The counter wraps to 0 with the last ticket, ready for the next call. */
    __shared__ unsigned ticket;
    if (threadIdx.x == 0) ticket = gridDim.x > 1 ? atomicInc(scan.next_ticket, gridDim.x - 1) : 0;
    __syncthreads();
    if (ticket < gridDim.x - 1) do_tiles<F, true>(scan, ticket);
    else do_tiles<F, false>(scan, ticket);
}

static unsigned count_tiles(const reduce_call &call) {
    return (unsigned)blocks_for(call.count, (int)tile_for(value_bytes(call.function)));
}

struct LookBack {
    template <class F> static int run(const reduce_call &call) {
        using Value = typename F::Value;
        int device, cache_bytes;
        unsigned stamp, tiles = count_tiles(call);
        CUDA_TRY(cudaGetDevice(&device));
        CUDA_TRY(cudaDeviceGetAttribute(&cache_bytes, cudaDevAttrL2CacheSize, device));
        if (int status = next_stamp(call.scratch, &stamp)) return status;
        /* Beyond a quarter of the cache, tiles are evicted before their second reading. */
        unsigned lag = 1 + cache_bytes / 4 / (Share<F>::TILE * (unsigned)sizeof(Value));
        if (lag >= tiles) lag = tiles - 1;
        auto *d_ticket = (unsigned long long *)call.scratch->d_memory;
        auto *d_mail = tiles > 1 ? (Mailbox<Value> *)(d_ticket + 1) : nullptr;
        scan_kernel<F><<<tiles + lag, THREADS>>>({call.d_in,
                                                  (Value *)call.d_out,
                                                  call.count,
                                                  lag,
                                                  (unsigned *)d_ticket,
                                                  {d_mail, tiles - 1, stamp}});
        return LAUNCH_STATUS();
    }
};

static reduce_needs needs(const reduce_call *call) {
    size_t bytes = 0, levels = 0;
    for (size_t posts = count_tiles(*call) - 1; posts > 0; posts /= WARP, levels++)
        bytes += posts * mailbox_bytes(call->function);
    size_t in_tile = rows_for(sizeof(float)) + ceil_log2(THREADS) + 4;
    return {bytes ? sizeof(unsigned long long) + bytes : 0, in_tile + levels * (DIGIT_BITS + 2)};
}

const reduce_kernel tuned_scan = {needs, dispatch<LookBack>};
