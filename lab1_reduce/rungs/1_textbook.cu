/* Rung 1: the course's three schemes, just as they are drawn.
 * A step of the scheme is one launch and a processor is one thread. Every step goes through global
 * memory, because the end of a launch is the only point at which all blocks are known to be done.
 * Only the cascade's last steps, which fit into one block, share a launch.
 */
#include "functions.cuh"

#define THREADS 256
#define LAST_VALUES 1024 /* the most threads that a block can have */

static __device__ size_t thread_index(void) {
    return (size_t)blockIdx.x * blockDim.x + threadIdx.x;
}

static unsigned blocks(size_t threads) { return (unsigned)blocks_for(threads, THREADS); }

/* One step of `cas`. Past the end, load gives the identity, which carries an odd value over. */
static __global__ void combine_pairs(reduce_function function, value_array in, value_array out) {
    size_t i = thread_index();
    scaled left = load(function, in, 2 * i), right = load(function, in, 2 * i + 1);
    store(function, out, i, combine(function, left, right));
}

/* The steps of `cas` that remain when one block holds every value. A launch for each would take
 * longer than their work, and within a block a barrier can end a step. */
static __global__ void combine_last_values(reduce_function function, value_array in, size_t terms,
                                           value_array out) {
    __shared__ scaled values[LAST_VALUES];
    unsigned t = threadIdx.x;
    values[t] = load(function, in, t);
    for (unsigned gap = 1; gap < in.count; gap *= 2) {
        __syncthreads(); /* the step before is complete */
        if (t % (2 * gap) == 0) values[t] = combine(function, values[t], values[t + gap]);
    }
    if (t == 0) store(function, out, 0, finish(function, values[0], terms));
}

/* The first stage of `mcas`: thread i combines group i from left to right. */
static __global__ void combine_groups(reduce_function function, value_array in, int group,
                                      value_array out) {
    size_t i = thread_index();
    scaled value = load(function, in, i * group);
    for (int j = 1; j < group; j++)
        value = combine(function, value, load(function, in, i * group + j));
    store(function, out, i, value);
}

/* One step of `part`. It cannot work in place: another block may not have read in[i] yet. */
static __global__ void combine_shifted(reduce_function function, value_array in, size_t shift,
                                       value_array out) {
    size_t i = thread_index();
    scaled earlier = i >= shift ? load(function, in, i - shift) : identity(function);
    store(function, out, i, combine(function, earlier, load(function, in, i)));
}

/* Prefix i stands for i + 1 inputs. */
static __global__ void finish_prefixes(reduce_function function, value_array in, value_array out) {
    size_t i = thread_index();
    store(function, out, i, finish(function, load(function, in, i), i + 1));
}

static int run_cascade(const reduce_call *call) {
    value_array in = input_of(call), result = {call->d_out, 1, false};
    if (call->algorithm == MODIFIED_CASCADE && call->count > 2) {
        int k = ceil_log2(call->count);
        value_array out = scratch_after(call, in, blocks_for(in.count, k));
        combine_groups<<<blocks(out.count), THREADS>>>(call->function, in, k, out);
        in = out;
    }
    while (in.count > LAST_VALUES) {
        value_array out = scratch_after(call, in, blocks_for(in.count, 2));
        combine_pairs<<<blocks(out.count), THREADS>>>(call->function, in, out);
        in = out;
    }
    combine_last_values<<<1, LAST_VALUES>>>(call->function, in, call->count, result);
    return LAUNCH_STATUS();
}

/* The steps write to the scratch and to the result's array by turns. */
static int run_partial_sums(const reduce_call *call) {
    value_array in = input_of(call), result = {call->d_out, call->count, false};
    value_array scratch = scratch_after(call, in, call->count);
    for (size_t shift = 1; shift < call->count; shift *= 2) {
        value_array out = in.data == scratch.data ? result : scratch;
        combine_shifted<<<blocks(call->count), THREADS>>>(call->function, in, shift, out);
        in = out;
    }
    finish_prefixes<<<blocks(call->count), THREADS>>>(call->function, in, result);
    return LAUNCH_STATUS();
}

static int run(const reduce_call *call) {
    return call->algorithm == PARTIAL_SUMS ? run_partial_sums(call) : run_cascade(call);
}

/* Halves, quarters and so on add up to the whole, and each of k steps may round up by one. */
static reduce_needs needs(const reduce_call *call) {
    size_t k = ceil_log2(call->count), values = call->count;
    if (call->algorithm == MODIFIED_CASCADE && k > 1) values = 2 * blocks_for(values, (int)k);
    if (call->algorithm != PARTIAL_SUMS) values += k;
    return {values * value_bytes(call->function), scheme_depth(call->algorithm, call->count)};
}

const reduce_kernel textbook_kernel = {needs, run};
