/* Three steps from the cascade towards a fast reduction. In each, a block boils its share of the
 * input down to one value, and the launch is repeated on those values until one is left. */
#include "warp.cuh"

constexpr unsigned THREADS = 256;

/* Rung 2: sequential addressing in shared memory.
 * Rung 1 needs a launch for every halving. A block can wait for its own threads, so it does eight
 * halvings in shared memory. Thread t takes t + gap, not its neighbour: the busy threads then stay
 * side by side, whole warps fall idle together, and no two lanes want the same bank. */
template <class F> static __device__ typename F::Value shared_tree(typename F::Value value) {
    __shared__ typename F::Value tree[THREADS];
    unsigned t = threadIdx.x;
    tree[t] = value;
    for (unsigned gap = THREADS / 2; gap > 0; gap /= 2) {
        __syncthreads(); /* the level below is complete; every thread gets here, busy or not */
        if (t < gap) tree[t] = value = F::combine(value, tree[t + gap]);
    }
    return value; /* the block's, in thread 0 */
}

/* Rung 3: many values a thread.
 * In rung 2 most threads idle while the tree narrows. Here each first folds 16 values by itself,
 * which is the idea of `mcas`. They lie a block's width apart, so a warp reads neighbours. */
template <class F, unsigned EACH, class In>
static __device__ typename F::Value fold_own_values(const In *in, size_t count) {
    size_t first = (size_t)blockIdx.x * THREADS * EACH + threadIdx.x;
    typename F::Value value = load_or_identity<F>(in, first, count);
#pragma unroll
    for (size_t j = 1; j < EACH; j++)
        value = F::combine(value, load_or_identity<F>(in, first + j * THREADS, count));
    return value;
}

/* Rung 4: shuffles.
 * The tree costs eight barriers. With block_reduce, from warp.cuh, values pass between the
 * registers of a warp, and one barrier is left. */
template <class F, unsigned EACH, bool SHUFFLES, class In>
static __global__ void reduce_blocks(const In *in, size_t count, size_t terms,
                                     typename F::Value *out) {
    typename F::Value value = fold_own_values<F, EACH>(in, count);
    if constexpr (SHUFFLES) value = block_reduce<F, THREADS>(value);
    else value = shared_tree<F>(value);
    if (threadIdx.x == 0) out[blockIdx.x] = gridDim.x == 1 ? F::finish(value, terms) : value;
}

template <unsigned EACH, bool SHUFFLES> struct InPasses {
    template <class F, class In>
    static int pass(const reduce_call &call, const In *d_in, size_t count,
                    typename F::Value *d_spare) {
        using Value = typename F::Value;
        size_t blocks = blocks_for(count, THREADS * EACH);
        Value *d_out = blocks == 1 ? (Value *)call.d_out : d_spare;
        reduce_blocks<F, EACH, SHUFFLES>
            <<<(unsigned)blocks, THREADS>>>(d_in, count, call.count, d_out);
        return blocks == 1 ? LAUNCH_STATUS()
                           : pass<F, Value>(call, d_out, blocks, d_spare + blocks);
    }

    template <class F> static int run(const reduce_call &call) {
        return pass<F>(call, call.d_in, call.count, (typename F::Value *)call.scratch->d_memory);
    }

    static reduce_needs needs(const reduce_call *call) {
        reduce_needs total = {0, 0};
        size_t count = call->count;
        do {
            count = blocks_for(count, THREADS * EACH);
            total.scratch_bytes += count > 1 ? count * value_bytes(call->function) : 0;
            total.depth += EACH - 1 + ceil_log2(THREADS);
        } while (count > 1);
        return total;
    }
};

using Sequential = InPasses<1, false>;
using Coarse = InPasses<16, false>;
using Shuffles = InPasses<16, true>;
const reduce_kernel sequential_kernel = {Sequential::needs, dispatch<Sequential>};
const reduce_kernel coarse_kernel = {Coarse::needs, dispatch<Coarse>};
const reduce_kernel shuffles_kernel = {Shuffles::needs, dispatch<Shuffles>};
