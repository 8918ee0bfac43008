/* Rung 1: the course's three schemes, just as they are drawn.
 * A step of the scheme is one launch and a processor is one thread. Every step goes through global
 * memory, because the end of a launch is the only point at which all blocks are known to be done.
 */
#include "functions.cuh"

constexpr int THREADS = 256;

static __device__ size_t thread_index() { return (size_t)blockIdx.x * blockDim.x + threadIdx.x; }
static unsigned blocks(size_t threads) { return (unsigned)blocks_for(threads, THREADS); }

/* Thread i folds group i from left to right. Groups of 2 make one step of the cascade. */
template <class F, class In>
static __global__ void fold_groups(const In *in, size_t count, int group, typename F::Value *out) {
    size_t i = thread_index(), first = i * group;
    if (first >= count) return;
    typename F::Value value = F::lift(in[first]);
    for (size_t j = first + 1; j < first + group && j < count; j++)
        value = F::combine(value, F::lift(in[j]));
    out[i] = value;
}

/* One step of `part`. It cannot work in place: another block may not have read in[i] yet. */
template <class F>
static __global__ void combine_shifted(const typename F::Value *in, size_t count, size_t shift,
                                       typename F::Value *out) {
    size_t i = thread_index();
    if (i < count) out[i] = F::combine(i >= shift ? in[i - shift] : F::identity(), in[i]);
}

/* Value i stands for `terms` + i inputs. */
template <class F>
static __global__ void finish(const typename F::Value *in, size_t count, size_t terms,
                              typename F::Value *out) {
    size_t i = thread_index();
    if (i < count) out[i] = F::finish(in[i], terms + i);
}

/* `cas` starts with pairs and `mcas` with groups of k. */
static int first_group(const reduce_call &call) {
    return call.algorithm == MODIFIED_CASCADE && call.count > 2 ? ceil_log2(call.count) : 2;
}

template <class F> static int cascade(const reduce_call &call) {
    using Value = typename F::Value;
    size_t count = blocks_for(call.count, first_group(call));
    Value *d_from = (Value *)call.scratch->d_memory, *d_to = d_from + count;
    fold_groups<F><<<blocks(count), THREADS>>>(call.d_in, call.count, first_group(call), d_from);
    for (; count > 1; count = blocks_for(count, 2)) {
        fold_groups<F><<<blocks(blocks_for(count, 2)), THREADS>>>(d_from, count, 2, d_to);
        swap_buffers(d_from, d_to);
    }
    finish<F><<<1, 1>>>(d_from, 1, call.count, (Value *)call.d_out);
    return LAUNCH_STATUS();
}

template <class F> static int partial_sums(const reduce_call &call) {
    using Value = typename F::Value;
    Value *d_from = (Value *)call.scratch->d_memory, *d_to = (Value *)call.d_out;
    fold_groups<F><<<blocks(call.count), THREADS>>>(call.d_in, call.count, 1, d_from);
    for (size_t shift = 1; shift < call.count; shift *= 2) {
        combine_shifted<F><<<blocks(call.count), THREADS>>>(d_from, call.count, shift, d_to);
        swap_buffers(d_from, d_to);
    }
    finish<F><<<blocks(call.count), THREADS>>>(d_from, call.count, 1, (Value *)call.d_out);
    return LAUNCH_STATUS();
}

struct Textbook {
    template <class F> static int run(const reduce_call &call) {
        return call.algorithm == PARTIAL_SUMS ? partial_sums<F>(call) : cascade<F>(call);
    }
};

static reduce_needs textbook_needs(const reduce_call *call) {
    size_t groups = blocks_for(call->count, first_group(*call));
    size_t values = call->algorithm == PARTIAL_SUMS ? call->count : groups + blocks_for(groups, 2);
    return {values * value_bytes(call->function), scheme_depth(call->algorithm, call->count)};
}

const reduce_kernel textbook_kernel = {textbook_needs, dispatch<Textbook>};
