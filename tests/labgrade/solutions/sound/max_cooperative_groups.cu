/* lab1_reduce 25: tiles of cooperative groups, and a second launch of the same kernel. */
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <math.h>

namespace cg = cooperative_groups;

__global__ void largest(const float *in, float *out, size_t count) {
    auto tile = cg::tiled_partition<32>(cg::this_thread_block());
    float x = -INFINITY;
    for (size_t i = blockIdx.x * 32 + tile.thread_rank(); i < count; i += gridDim.x * 32)
        x = fmaxf(x, in[i]);
    x = cg::reduce(tile, x, cg::greater<float>());
    if (tile.thread_rank() == 0) out[blockIdx.x] = x;
}

extern "C" int solve(const float *d_in, void *d_out, size_t count) {
    float *d_parts;
    unsigned blocks = count / 1024 + 1;
    cudaMalloc(&d_parts, blocks * sizeof(float));
    largest<<<blocks, 32>>>(d_in, d_parts, count);
    largest<<<1, 32>>>(d_parts, (float *)d_out, blocks);
    return cudaFree(d_parts);
}
