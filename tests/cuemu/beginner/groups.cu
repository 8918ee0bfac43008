#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <stdio.h>
namespace cg = cooperative_groups;

__managed__ int sums[4];

__device__ int reduce_sum(cg::thread_group g, int *temp, int val) {
    int lane = g.thread_rank();
    for (int i = g.size() / 2; i > 0; i /= 2) {
        temp[lane] = val;
        g.sync();
        if (lane < i) val += temp[lane + i];
        g.sync();
    }
    return val;
}

__global__ void sum() {
    __shared__ int temp[128];
    cg::thread_block block = cg::this_thread_block();
    int mine = block.thread_rank() + block.group_index().x;
    int total = reduce_sum(block, temp, mine);
    if (block.thread_rank() == 0) atomicAdd(&sums[0], total);
    cg::thread_group eight = cg::tiled_partition(block, 8);
    total = reduce_sum(eight, temp + block.thread_rank() / 8 * 8, mine);
    if (eight.thread_rank() == 0) atomicAdd(&sums[1], total);
    auto tile = cg::tiled_partition<16>(block);
    total = mine;
    for (int i = tile.size() / 2; i > 0; i /= 2) total += tile.shfl_down(total, i);
    if (tile.thread_rank() == 0) atomicAdd(&sums[2], total * tile.meta_group_rank());
    atomicAdd(&sums[3], cg::reduce(tile, mine, cg::greater<int>()));
    cg::sync(block);
}

int main() {
    sum<<<2, dim3(16, 8)>>>();
    cudaDeviceSynchronize();
    printf("%d %d %d %d\n", sums[0], sums[1], sums[2], sums[3]);
}
