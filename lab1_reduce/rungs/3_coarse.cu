/* Rung 3: many values a thread, which is called coarsening.
 * In rung 2 most threads idle while the tree narrows. Here each first combines 16 values by itself,
 * which is the idea of `mcas`. They lie a block's width apart, so a warp reads neighbours.
 *
 * The 16 loads can be under way together only if no branch lies between them. So this is the first
 * template: the kernel is compiled once for each function F, and combine's choice is made then. */
#include "passes.cuh"

#define EACH 16

template <reduce_function F> static __global__ void coarse_pass(reduce_pass pass) {
    __shared__ scaled tree[THREADS];
    unsigned t = threadIdx.x;
    size_t i = (size_t)blockIdx.x * EACH * THREADS + t;
    scaled value = load(F, pass.in, i);
#pragma unroll /* asks for the loop to be written out in full */
    for (size_t j = 1; j < EACH; j++) value = combine(F, value, load(F, pass.in, i + j * THREADS));

    tree[t] = value;
    for (unsigned gap = THREADS / 2; gap > 0; gap /= 2) {
        __syncthreads(); /* the level below is complete */
        if (t < gap) tree[t] = combine(F, tree[t], tree[t + gap]);
    }
    if (t == 0) store_block_value(F, pass, tree[0]);
}

static reduce_needs needs(const reduce_call *call) { return needs_of_passes(call, EACH); }

static int run(const reduce_call *call) {
    return run_passes(call, VERSION_OF(coarse_pass, call->function), EACH);
}

const reduce_kernel coarse_kernel = {needs, run};
