/* Rung 6, the first for prefixes after rung 1: a work-efficient scan in each block.
 * `part` does N k operations where N would do. Here a block sweeps up a tree, leaving the totals of
 * ever larger runs, and down again to fill in between: under 2N operations. The blocks' totals are
 * scanned in the same way, and each block then adds what came before it. */
#include "functions.cuh"

constexpr unsigned THREADS = 256, TILE = 2 * THREADS;

/* Element `to` takes in element `from`, which comes before it. */
template <reduce_function F>
static __device__ void combine_into(value_array tile, unsigned from, unsigned to) {
    if (to < TILE) store(F, tile, to, combine(F, load(F, tile, from), load(F, tile, to)));
}

/* `in` may be `out`. */
template <reduce_function F>
static __global__ void scan_tiles(value_array in, value_array out, value_array totals) {
    __shared__ scaled memory[TILE];
    value_array tile = {memory, TILE, false};
    size_t start = (size_t)blockIdx.x * TILE;
    for (unsigned i = threadIdx.x; i < TILE; i += THREADS)
        store(F, tile, i, load(F, in, start + i));

    for (unsigned gap = 1; gap < TILE; gap *= 2) {
        __syncthreads(); /* the runs of length `gap` are complete */
        unsigned end = (threadIdx.x + 1) * 2 * gap - 1;
        combine_into<F>(tile, end - gap, end);
    }
    for (unsigned gap = TILE / 4; gap > 0; gap /= 2) {
        __syncthreads(); /* every run of 2 `gap` now ends in a finished prefix */
        unsigned end = (threadIdx.x + 1) * 2 * gap - 1;
        combine_into<F>(tile, end, end + gap);
    }
    __syncthreads(); /* all of them are finished */

    for (unsigned i = threadIdx.x; i < TILE; i += THREADS)
        store(F, out, start + i, load(F, tile, i));
    if (threadIdx.x == 0) store(F, totals, blockIdx.x, load(F, tile, TILE - 1));
}

template <reduce_function F>
static __global__ void add_earlier_tiles(value_array out, value_array totals, bool is_result) {
    size_t start = (size_t)blockIdx.x * TILE;
    scaled earlier = blockIdx.x > 0 ? load(F, totals, blockIdx.x - 1) : identity(F);
    for (size_t i = start + threadIdx.x; i < start + TILE; i += THREADS) {
        scaled value = combine(F, earlier, load(F, out, i));
        store(F, out, i, is_result ? finish(F, value, i + 1) : value);
    }
}

template <reduce_function F>
static int scan(const reduce_call *call, value_array in, value_array out) {
    unsigned tiles = (unsigned)blocks_for(in.count, TILE);
    value_array totals = scratch_after(call, in, tiles);
    scan_tiles<F><<<tiles, THREADS>>>(in, out, totals);
    if (tiles > 1)
        if (int status = scan<F>(call, totals, totals)) return status;
    if (tiles > 1 || in.is_input)
        add_earlier_tiles<F><<<tiles, THREADS>>>(out, totals, in.is_input);
    return LAUNCH_STATUS();
}

static int run(const reduce_call *call) {
    value_array result = {call->d_out, call->count, false};
    return VERSION_OF(scan, call->function)(call, input_of(call), result);
}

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

const reduce_kernel blocks_kernel = {needs, run};
