/* Rung 5, the tuned reduction: one launch.
 * For a million values a second launch costs as much as the first. Here every block posts its
 * result, and the last block of the grid collects them. The grid depends only on the count and the
 * order is fixed, so every run on every card gives the same bits. */
#include "float4.cuh"
#include "mailbox.cuh"
#include "warp.cuh"

constexpr unsigned THREADS = 256, LOADS = 4, TILE = THREADS * LOADS * 4, MOST_BLOCKS = 1024;

/* A WHOLE tile needs no checks, and without them its loads are all under way together. */
template <reduce_function F, bool WHOLE>
static __device__ scaled my_part_of_tile(value_array in, size_t start) {
    static_assert(LOADS == 4);
    scaled4 totals;
#pragma unroll
    for (size_t r = 0; r < LOADS; r++) {
        size_t i = start + 4 * (r * THREADS + threadIdx.x);
        float4 x = WHOLE ? ((const float4 *)in.data)[i / 4] : load4_checked<F>(in, i);
        totals.v[r] = total_of<F>(from_float4<F>(x));
    }
    return total_of<F>(totals);
}

template <reduce_function F>
static __global__ void __launch_bounds__(THREADS)
    reduce_at_once(value_array in, Mailboxes<F> mail, value_array out) {
    scaled value = identity(F);
    size_t start = (size_t)blockIdx.x * TILE;
    for (; start + TILE <= in.count; start += (size_t)gridDim.x * TILE)
        value = combine(F, value, my_part_of_tile<F, true>(in, start));
    if (start < in.count) value = combine(F, value, my_part_of_tile<F, false>(in, start));
    value = block_reduce<F, THREADS>(value);

    /* Only one block ever waits, so it cannot keep the others from running. */
    unsigned others = gridDim.x - 1;
    if (blockIdx.x < others) {
        if (threadIdx.x == 0) mail.post(blockIdx.x, value);
        return;
    }
    if (threadIdx.x > 0) value = identity(F);
    for (unsigned block = threadIdx.x; block < others; block += THREADS)
        value = combine(F, value, mail.wait(block));
    __syncthreads(); /* block_reduce's shared memory is free again */
    value = block_reduce<F, THREADS>(value);
    if (threadIdx.x == 0) store(F, out, 0, finish(F, value, in.count));
}

static unsigned count_blocks(size_t count) {
    size_t tiles = blocks_for(count, TILE);
    return tiles < MOST_BLOCKS ? (unsigned)tiles : MOST_BLOCKS;
}

template <reduce_function F> static int launch(const reduce_call *call) {
    if (int status = next_stamp(call->scratch)) return status;
    Mailboxes<F> mail = {(mail_word *)call->scratch->d_memory, call->scratch->calls};
    value_array out = {call->d_out, 1, false};
    reduce_at_once<F><<<count_blocks(call->count), THREADS>>>(input_of(call), mail, out);
    return LAUNCH_STATUS();
}

static int run(const reduce_call *call) { return VERSION_OF(launch, call->function)(call); }

static reduce_needs needs(const reduce_call *call) {
    unsigned blocks = count_blocks(call->count);
    size_t rounds = blocks_for(call->count, (int)(blocks * TILE));
    size_t depth = ceil_log2(TILE) + rounds + blocks_for(blocks, THREADS) + ceil_log2(THREADS);
    return {(blocks - 1) * mailbox_words(call->function) * sizeof(mail_word), depth};
}

const reduce_kernel tuned_reduction = {needs, run};
