/* The tuned reduction: one launch.
 * For a million values a second launch costs as much as the first. Here every block posts its
 * result, and the last block of the grid collects them. The grid depends only on the count and the
 * order is fixed, so every run on every card gives the same bits. */
#include "fours.cuh"
#include "mailbox.cuh"
#include "warp.cuh"

constexpr unsigned THREADS = 256, LOADS = 4, TILE = THREADS * LOADS * 4, MOST_BLOCKS = 1024;

template <class F, bool WHOLE>
static __device__ typename F::Value fold_tile(const float *in, size_t start, size_t count) {
    Four<F> four[LOADS];
    for (size_t r = 0; r < LOADS; r++)
        four[r].template load<WHOLE, false>(in, start + 4 * (r * THREADS + threadIdx.x), count);
    static_assert(LOADS == 4);
    return Four<F>{{four[0].total(), four[1].total(), four[2].total(), four[3].total()}}.total();
}

template <class F>
static __global__ void __launch_bounds__(THREADS)
    reduce_at_once(const float *in, size_t count, Mailbox<typename F::Value> *mail, unsigned stamp,
                   typename F::Value *out) {
    typename F::Value value = F::identity();
    size_t start = (size_t)blockIdx.x * TILE;
    for (; start + TILE <= count; start += (size_t)gridDim.x * TILE)
        value = F::combine(value, fold_tile<F, true>(in, start, count));
    if (start < count) value = F::combine(value, fold_tile<F, false>(in, start, count));
    value = block_reduce<F, THREADS>(value);

    /* Only one block ever waits, so it cannot keep the others from running. */
    unsigned others = gridDim.x - 1;
    if (blockIdx.x < others) {
        if (threadIdx.x == 0) mail[blockIdx.x].post(value, stamp);
        return;
    }
    if (threadIdx.x > 0) value = F::identity();
    for (unsigned block = threadIdx.x; block < others; block += THREADS)
        value = F::combine(value, mail[block].wait(stamp));
    __syncthreads(); /* block_reduce's shared memory is free again */
    value = block_reduce<F, THREADS>(value);
    if (threadIdx.x == 0) *out = F::finish(value, count);
}

static unsigned count_blocks(size_t count) {
    size_t tiles = blocks_for(count, TILE);
    return tiles < MOST_BLOCKS ? (unsigned)tiles : MOST_BLOCKS;
}

struct OneLaunch {
    template <class F> static int run(const reduce_call &call) {
        using Value = typename F::Value;
        unsigned stamp;
        if (int status = next_stamp(call.scratch, &stamp)) return status;
        reduce_at_once<F><<<count_blocks(call.count), THREADS>>>(
            call.d_in, call.count, (Mailbox<Value> *)call.scratch->d_memory, stamp,
            (Value *)call.d_out);
        return LAUNCH_STATUS();
    }
};

static reduce_needs needs(const reduce_call *call) {
    unsigned blocks = count_blocks(call->count);
    size_t rounds = blocks_for(call->count, (int)(blocks * TILE));
    size_t depth = ceil_log2(TILE) + rounds + blocks_for(blocks, THREADS) + ceil_log2(THREADS);
    return {(blocks - 1) * mailbox_bytes(call->function), depth};
}

const reduce_kernel tuned_reduction = {needs, dispatch<OneLaunch>};
