/* Rung 4: shuffles.
 * Rung 3's tree costs eight barriers. With block_reduce, from warp.cuh, values pass straight
 * between the registers of a warp's threads, and one barrier is left. */
#include "passes.cuh"
#include "warp.cuh"

#define EACH 16

template <reduce_function F> static __global__ void shuffles_pass(reduce_pass pass) {
    size_t i = (size_t)blockIdx.x * EACH * THREADS + threadIdx.x;
    scaled value = load(F, pass.in, i);
#pragma unroll
    for (size_t j = 1; j < EACH; j++) value = combine(F, value, load(F, pass.in, i + j * THREADS));

    value = block_reduce<F, THREADS>(value);
    if (threadIdx.x == 0) store_block_value(F, pass, value);
}

static reduce_needs needs(const reduce_call *call) { return needs_of_passes(call, EACH); }

static int run(const reduce_call *call) {
    return run_passes(call, VERSION_OF(shuffles_pass, call->function), EACH);
}

const reduce_kernel shuffles_kernel = {needs, run};
