/* What rungs 2 to 4 have in common. In one pass each block reduces its share of an array to one
 * value, and the pass is repeated on those values until one is left. */
#pragma once

#include "functions.cuh"

#define THREADS 256

typedef struct {
    reduce_function function;
    value_array in, out; /* `out` has a value for each block */
    size_t terms;        /* of the whole reduction */
} reduce_pass;

/* The only block of the last pass holds the result. */
inline __device__ void store_block_value(reduce_function function, reduce_pass pass, scaled value) {
    if (gridDim.x == 1) value = finish(function, value, pass.terms);
    store(function, pass.out, blockIdx.x, value);
}

/* A thread of `kernel` reads `each` values. */
inline int run_passes(const reduce_call *call, void (*kernel)(reduce_pass), int each) {
    reduce_pass pass = {call->function, {}, input_of(call), call->count};
    do {
        pass.in = pass.out;
        pass.out = scratch_after(call, pass.in, blocks_for(pass.in.count, THREADS * each));
        if (pass.out.count == 1) pass.out.data = call->d_out;
        kernel<<<(unsigned)pass.out.count, THREADS>>>(pass);
    } while (pass.out.count > 1);
    return LAUNCH_STATUS();
}

inline reduce_needs needs_of_passes(const reduce_call *call, int each) {
    reduce_needs total = {0, 0};
    size_t count = call->count;
    do {
        count = blocks_for(count, THREADS * each);
        total.scratch_bytes += count > 1 ? count * value_bytes(call->function) : 0;
        total.depth += each - 1 + ceil_log2(THREADS);
    } while (count > 1);
    return total;
}
