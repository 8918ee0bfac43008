/* Rung 2 for prefixes: a work-efficient scan in each block.
 * `part` does N k operations where N would do. Here a block sweeps up a tree, leaving the totals of
 * ever larger runs, and down again to fill in between: under 2N operations. The blocks' totals are
 * scanned in the same way, and each block then adds what came before it. */
#include "functions.cuh"

constexpr unsigned THREADS = 256, TILE = 2 * THREADS;

/* `in` may be `out`. */
template <class F, class In>
static __global__ void scan_tiles(const In *in, size_t count, typename F::Value *out,
                                  typename F::Value *totals) {
    __shared__ typename F::Value tile[TILE];
    size_t start = (size_t)blockIdx.x * TILE;
    for (unsigned i = threadIdx.x; i < TILE; i += THREADS)
        tile[i] = load_or_identity<F>(in, start + i, count);

    for (unsigned gap = 1; gap < TILE; gap *= 2) {
        __syncthreads(); /* the runs of length `gap` are complete */
        unsigned end = (threadIdx.x + 1) * 2 * gap - 1;
        if (end < TILE) tile[end] = F::combine(tile[end - gap], tile[end]);
    }
    for (unsigned gap = TILE / 4; gap > 0; gap /= 2) {
        __syncthreads(); /* every run of 2 `gap` now ends in a finished prefix */
        unsigned end = (threadIdx.x + 1) * 2 * gap - 1;
        if (end + gap < TILE) tile[end + gap] = F::combine(tile[end], tile[end + gap]);
    }
    __syncthreads(); /* all of them are finished */

    for (unsigned i = threadIdx.x; i < TILE && start + i < count; i += THREADS)
        out[start + i] = tile[i];
    if (threadIdx.x == 0) totals[blockIdx.x] = tile[TILE - 1];
}

template <class F>
static __global__ void add_earlier_tiles(typename F::Value *out, size_t count,
                                         const typename F::Value *totals, bool is_result) {
    size_t start = (size_t)blockIdx.x * TILE;
    typename F::Value earlier = blockIdx.x > 0 ? totals[blockIdx.x - 1] : F::identity();
    for (size_t i = start + threadIdx.x; i < start + TILE && i < count; i += THREADS) {
        typename F::Value value = F::combine(earlier, out[i]);
        out[i] = is_result ? F::finish(value, i + 1) : value;
    }
}

struct BlockScan {
    template <class F, class In>
    static int scan(const In *d_in, size_t count, typename F::Value *d_out,
                    typename F::Value *d_totals, bool is_result) {
        unsigned tiles = (unsigned)blocks_for(count, TILE);
        scan_tiles<F><<<tiles, THREADS>>>(d_in, count, d_out, d_totals);
        if (tiles > 1)
            if (int status =
                    scan<F, typename F::Value>(d_totals, tiles, d_totals, d_totals + tiles, false))
                return status;
        if (tiles > 1 || is_result)
            add_earlier_tiles<F><<<tiles, THREADS>>>(d_out, count, d_totals, is_result);
        return LAUNCH_STATUS();
    }

    template <class F> static int run(const reduce_call &call) {
        using Value = typename F::Value;
        return scan<F>(call.d_in, call.count, (Value *)call.d_out, (Value *)call.scratch->d_memory,
                       true);
    }
};

static reduce_needs needs(const reduce_call *call) {
    reduce_needs total = {0, 0};
    size_t count = call->count;
    do {
        count = blocks_for(count, TILE);
        total.scratch_bytes += count * value_bytes(call->function);
        total.depth += 2 * (size_t)ceil_log2(TILE);
    } while (count > 1);
    return total;
}

const reduce_kernel blocks_kernel = {needs, dispatch<BlockScan>};
