/* Cooperative groups beyond one tile: scans, partitions, tiles of several warps, and the grid. */
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <stdio.h>

namespace cg = cooperative_groups;

constexpr int THREADS = 256, BLOCKS = 24;

__device__ int rank_and_size(cg::thread_group group) {
    group.sync();
    return 1000 * group.thread_rank() + group.size();
}

template <class Group> __device__ int copied(const Group &group, const int *from, int *to) {
    cg::memcpy_async(group, to, from, sizeof(int) * THREADS);
    cg::wait(group);
    return to[THREADS - 1 - threadIdx.x];
}

/* clang-format off */
#define CALLS(X) \
    X(cg::inclusive_scan(tile, x)) X(cg::exclusive_scan(tile, x)) \
    X(cg::inclusive_scan(warp, x, cg::greater<int>())) X(cg::reduce(wide, x, cg::plus<int>())) \
    X(cg::inclusive_scan(wide, x)) X(cg::exclusive_scan(wide, x)) X(wide.shfl(x, 37)) \
    X(wide.any(t == 70) + 2 * wide.all(t != 3)) X(wide.meta_group_rank() * 10 + wide.meta_group_size()) \
    X((wide.sync(), wide.thread_rank() + wide.size())) X(rank_and_size(block)) X(rank_and_size(tile)) X(rank_and_size(cg::this_thread())) \
    X(rank_and_size(cg::tiled_partition(block, 4))) X(rank_and_size(cg::tiled_partition<16>(wide))) \
    X(cg::tiled_partition<4>(tile).meta_group_rank()) X(cg::tiled_partition<32>(wide).meta_group_size()) \
    X(rank_and_size(cg::labeled_partition(warp, x % 3))) X(rank_and_size(cg::binary_partition(tile, x > 40))) \
    X(cg::reduce(cg::labeled_partition(warp, x % 5), x, cg::bit_xor<int>())) \
    X(cg::exclusive_scan(cg::binary_partition(warp, x % 2 == 0), x)) \
    X(rank_and_size(cg::tiled_partition(cg::binary_partition(warp, x > 30), 4))) \
    X([&] { int same; return tile.match_all(t / 12, same) + 1000 * same; }()) \
    X(cg::invoke_one_broadcast(tile, [&] { return t / 8; })) X(copied(block, inputs, room)) \
    X(grid.thread_rank() + 7 * grid.size() + grid.num_blocks() * grid.block_rank() + grid.is_valid()) \
    X(grid.dim_blocks().x + grid.block_index().x + block.group_index().x + cg::group_size(block) + cg::thread_rank(tile))
/* clang-format on */

#define CASE(call)                                                                                 \
    if (which-- == 0) results[blockIdx.x * THREADS + t] = (int)(call);

__global__ void evaluate(int *results, const int *inputs, int which) {
    __shared__ int room[THREADS];
    cg::grid_group grid = cg::this_grid();
    cg::thread_block block = cg::this_thread_block();
    auto wide = cg::tiled_partition<128>(block);
    auto warp = cg::tiled_partition<32>(block);
    cg::thread_block_tile<8> tile = cg::tiled_partition<8>(warp);
    int t = threadIdx.x, x = inputs[t];
    CALLS(CASE)
}

/* Each round reads what another block wrote in the round before. */
__global__ void pass_around(int *values, int rounds) {
    __shared__ int own[THREADS];
    cg::grid_group grid = cg::this_grid();
    int i = (int)grid.thread_rank();
    own[threadIdx.x] = values[i] = i;
    for (int round = 0; round < rounds; round++) {
        grid.sync();
        int next = values[(i + 5 * THREADS + 1) % grid.size()];
        cg::sync(grid);
        values[i] = next * 3 % 1009 + own[THREADS - 1 - threadIdx.x];
    }
}

static void show(const char *what, const int *values, int count) {
    cudaError_t error = cudaDeviceSynchronize();
    unsigned digest = 0;
    for (int i = 0; i < count && !error; i++) digest = digest * 31 + values[i];
    printf("%s: %s #%08x\n", what, cudaGetErrorName(error), digest);
}

#define TEXT(call) #call,

int main(int argc, char **) {
    int *results, *inputs, which = 0, rounds = 3;
    cudaMallocManaged(&results, BLOCKS * THREADS * sizeof *results);
    cudaMallocManaged(&inputs, THREADS * sizeof *inputs);
    if (argc > 1) {
        pass_around<<<BLOCKS, THREADS>>>(results, rounds);
        show("a grid's barrier in a plain launch", results, 0);
        return 0;
    }
    for (int i = 0; i < THREADS; i++) inputs[i] = i * 29 % 97;
    for (const char *call : {CALLS(TEXT)}) {
        evaluate<<<2, THREADS>>>(results, inputs, which++);
        show(call, results, 2 * THREADS);
    }
    void *arguments[] = {&results, &rounds};
    cudaLaunchCooperativeKernel((void *)pass_around, BLOCKS, THREADS, arguments);
    show("a grid's barrier", results, BLOCKS * THREADS);
    printf("too many blocks: %s\n",
           cudaGetErrorName(cudaLaunchCooperativeKernel(pass_around, 100000, THREADS, arguments)));
    cudaFree(inputs);
    return cudaFree(results);
}
