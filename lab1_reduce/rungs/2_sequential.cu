/* Rung 2: the tree of kernel.cu, in shared memory.
 * Rung 1 needs a launch for every halving but the last ten. Here every block does nine halvings
 * by itself. Thread t takes t + gap, not its neighbour, which is called sequential
 * addressing: the busy threads stay side by side, so whole warps fall idle together. */
#include "passes.cuh"

static __global__ void sequential_pass(reduce_pass pass) {
    __shared__ scaled tree[THREADS];
    reduce_function function = pass.function;
    unsigned t = threadIdx.x;
    size_t i = (size_t)blockIdx.x * 2 * THREADS + t;
    /* The first halving is done while loading, when every thread still has work. */
    scaled left = load(function, pass.in, i), right = load(function, pass.in, i + THREADS);
    tree[t] = combine(function, left, right);
    for (unsigned gap = THREADS / 2; gap > 0; gap /= 2) {
        __syncthreads(); /* the level below is complete; every thread gets here, busy or not */
        if (t < gap) tree[t] = combine(function, tree[t], tree[t + gap]);
    }
    if (t == 0) store_block_value(function, pass, tree[0]);
}

static reduce_needs needs(const reduce_call *call) { return needs_of_passes(call, 2); }
static int run(const reduce_call *call) { return run_passes(call, sequential_pass, 2); }
const reduce_kernel sequential_kernel = {needs, run};
