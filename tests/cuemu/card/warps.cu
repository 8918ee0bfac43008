/* Warp functions, barriers that count, groups and printf, at the edges of their arguments. Each
 * line is a digest of what the lanes got. With any argument, the program lists that too. */
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <math.h>
#include <stdio.h>

namespace cg = cooperative_groups;

constexpr unsigned ALL = ~0U;
constexpr int OFFSETS = 12, WIDTHS = 6;
__device__ int offsets[OFFSETS] = {0, 1, 3, 4, 8, 15, 16, 31, 32, 40, -1, -4};
__device__ float floats[4] = {0, -0.0F, NAN, 1};

__device__ unsigned all_match(float value) {
    int agree;
    unsigned lanes = __match_all_sync(ALL, value, &agree);
    return lanes ^ agree;
}

/* clang-format off */
#define CALLS(X) \
    X(__shfl_sync(ALL, lane, by, width)) X(__shfl_up_sync(ALL, lane, by, width)) \
    X(__shfl_down_sync(ALL, lane, by, width)) X(__shfl_xor_sync(ALL, lane, by, width)) \
    X(__shfl_sync(ALL, lane * 1e10, lane + by, width)) X(__ballot_sync(ALL, lane & by)) \
    X(__any_sync(ALL, lane == by)) X(__all_sync(ALL, lane != by)) X(__activemask()) \
    X(__match_any_sync(ALL, lane & by)) X(__match_any_sync(ALL, floats[lane & by & 3])) \
    X(__match_any_sync(ALL, (double)floats[lane & by & 3])) X(all_match(floats[lane & by & 3])) \
    X(all_match(floats[by & 3])) X(__reduce_add_sync(ALL, lane * by)) \
    X(__reduce_min_sync(ALL, lane * by)) X(__reduce_max_sync(ALL, (unsigned)(lane * by))) \
    X(__reduce_and_sync(ALL, lane | by)) X(__reduce_or_sync(ALL, lane & by)) \
    X(__reduce_xor_sync(ALL, lane * by)) X(__syncthreads_count(lane & by)) \
    X(__syncthreads_and(lane != by)) X(__syncthreads_or(lane == by)) X(tile.shfl(lane, by)) \
    X(tile.shfl_up(lane, by)) X(tile.shfl_down(lane, by)) X(tile.shfl_xor(lane, by & 7)) \
    X(tile.shfl(make_int4(1, 2, 3, lane), by).w) X(tile.ballot(lane & by)) \
    X(tile.any(lane == by)) X(tile.all(lane != by)) X(tile.match_any(lane & by)) \
    X(tile.meta_group_rank() * 100 + tile.meta_group_size() * 10 + tile.thread_rank()) \
    X(cg::reduce(tile, lane * by, cg::plus<int>())) \
    X(cg::reduce(tile, lane * by, cg::less<int>())) \
    X(cg::reduce(tile, lane * by, cg::greater<int>()))
/* clang-format on */

#define CASE(call)                                                                                 \
    if (which-- == 0) result = (long long)(call);

__global__ void evaluate(long long *results, int which) {
    auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    int lane = threadIdx.x, by = offsets[blockIdx.x % OFFSETS], width = 1 << blockIdx.x / OFFSETS;
    long long &result = results[blockIdx.x * 32 + lane];
    CALLS(CASE)
}

__global__ void print() {
    int none = printf("no arguments, 100%%\n");
    int three = printf("%s %5.2f %lld\n", "three", 0.5F, 1LL << 40);
    int starred = printf("[%*d]\n", 4, 2);
    printf("printf returns %d, %d and %d\n", none, three, starred);
}

#define TEXT(call) #call,

int main(int argc, char **) {
    const char *const calls[] = {CALLS(TEXT)};
    long long results[OFFSETS * WIDTHS * 32], *d_results;
    cudaMalloc(&d_results, sizeof results);
    int which = 0;
    for (const char *call : calls) {
        evaluate<<<OFFSETS * WIDTHS, 32>>>(d_results, which++);
        cudaMemcpy(results, d_results, sizeof results, cudaMemcpyDeviceToHost);
        printf("%s:", call);
        unsigned long long digest = 0;
        for (long long result : results) {
            digest = (digest ^ digest >> 29 ^ result) * 0x9E3779B97F4A7C15 + 1;
            if (argc > 1) printf(" %llx", result);
        }
        printf(" #%016llx\n", digest);
    }
    print<<<1, 1>>>();
    cudaFree(d_results);
    return cudaGetLastError();
}
