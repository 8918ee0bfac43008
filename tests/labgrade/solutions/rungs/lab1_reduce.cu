/* A rung as a solution. The line before this one defines RUNG and PROBLEM. */
#include "reduce.h"

extern "C" int solve(const float *d_in, void *d_out, size_t count) {
    reduce_scratch scratch = {};
    reduce_call call = {PROBLEM, count, d_in, d_out, &scratch};
    scratch.bytes = RUNG.needs(&call).scratch_bytes;
    cudaMalloc(&scratch.d_memory, scratch.bytes);
    if (scratch.bytes) cudaMemset(scratch.d_memory, 0, scratch.bytes);
    int status = RUNG.run(&call);
    cudaFree(scratch.d_memory);
    return status;
}
