/* Shared memory, barriers, shuffles, votes and atomics. */
#include "../../expect.h"

constexpr unsigned ALL = 0xFFFFFFFF;

template <class T> __device__ T reverse_in_block(T value) {
    __shared__ T row[200];
    row[threadIdx.x] = value;
    __syncthreads();
    return row[blockDim.x - 1 - threadIdx.x];
}

__global__ void exchange(int *out) {
    extern __shared__ int dynamic[];
    __shared__ int first, second[2];
    int t = (int)threadIdx.x, block = (int)blockIdx.x;
    if (t == 0) first = block, second[1] = 7;
    dynamic[t] = reverse_in_block(t) + (int)reverse_in_block(1000.0F * (float)block);
    int odd = __syncthreads_count(t % 2);
    bool votes = __syncthreads_or(t == 5) && !__syncthreads_and(t != 5);
    out[block * blockDim.x + t] = dynamic[(t + 1) % blockDim.x] + first + second[1] + odd + votes;
}

static void test_shared_memory() {
    constexpr int BLOCKS = 23, THREADS = 101;
    DeviceArray<int> out(size_t{BLOCKS} * THREADS);
    exchange<<<BLOCKS, THREADS, THREADS * sizeof(int)>>>(out.data);
    std::vector<int> got = out.read();
    for (int i = 0; i < BLOCKS * THREADS; i++)
        EXPECT(got[i] == 100 - (i + 1) % THREADS + 1001 * (i / THREADS) + 7 + 50 + 1);
}

struct Lane {
    int broadcast, up, down, flipped, any, all;
    unsigned ballot, half_ballot;
    double wide;
};

__global__ void warp_work(Lane *out) {
    int t = (int)(threadIdx.y * blockDim.x + threadIdx.x), lane = t % 32;
    Lane result = {__shfl_sync(ALL, t, 11, 8),        __shfl_up_sync(ALL, t, 3),
                   __shfl_down_sync(ALL, t, 5, 16),   __shfl_xor_sync(ALL, t, 9),
                   __any_sync(ALL, t == 40),          __all_sync(ALL, t != 40),
                   __ballot_sync(ALL, lane % 4 == 0), 0,
                   __shfl_xor_sync(ALL, t + 1e12, 1)};
    if (lane < 16) result.half_ballot = __ballot_sync(0xFFFF, lane > 11);
    out[t] = result;
}

static void test_warps() {
    DeviceArray<Lane> out(64);
    warp_work<<<1, dim3(16, 4)>>>(out.data);
    int t = 0;
    for (Lane got : out.read()) {
        EXPECT(got.broadcast == t / 8 * 8 + 3);
        EXPECT(got.up == (t % 32 < 3 ? t : t - 3) && got.down == (t % 16 > 10 ? t : t + 5));
        EXPECT(got.flipped == (t ^ 9) && got.wide == (t ^ 1) + 1e12);
        EXPECT(got.any == (t >= 32) && got.all == (t < 32));
        EXPECT(got.ballot == 0x11111111 && got.half_ballot == (t % 32 < 16 ? 0xF000U : 0));
        t++;
    }
}

struct Totals {
    int sum, least, most, swapped;
    unsigned wrapped, bits;
    float halves;
    unsigned long long wide;
};

__global__ void accumulate(Totals *totals) {
    __shared__ int in_block;
    int i = (int)(blockIdx.x * blockDim.x + threadIdx.x);
    if (threadIdx.x == 0) in_block = 0;
    __syncthreads();
    atomicAdd(&in_block, i);
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(&totals->sum, in_block);
    atomicMin(&totals->least, -i);
    atomicMax(&totals->most, i);
    atomicInc(&totals->wrapped, 6);
    atomicOr(&totals->bits, 1U << i % 20);
    atomicAdd(&totals->halves, 0.5F);
    atomicAdd(&totals->wide, 1ULL << 33);
    for (int seen = 0, old; (old = atomicCAS(&totals->swapped, seen, seen + 2)) != seen;)
        seen = old;
}

static void test_atomics() {
    DeviceArray<Totals> totals(1);
    accumulate<<<10, 100>>>(totals.data);
    Totals got = totals.read()[0];
    EXPECT(got.sum == 499500 && got.least == -999 && got.most == 999 && got.swapped == 2000);
    EXPECT(got.wrapped == 1000 % 7 && got.bits == 0xFFFFF && got.halves == 500);
    EXPECT(got.wide == 1000ULL << 33);
}

/* Each block waits for the one that took the ticket before it. */
__global__ void relay(int *ticket, int *baton, int *order) {
    int mine = atomicAdd(ticket, 1);
    while (atomicAdd(baton, 0) != mine) continue;
    order[mine] = mine + 1;
    __threadfence();
    atomicExch(baton, mine + 1);
}

static void test_waiting_between_blocks() {
    DeviceArray<int> counters(2), order(50);
    relay<<<50, 1>>>(counters.data, counters.data + 1, order.data);
    EXPECT(counters.read()[1] == 50 && order.read()[49] == 50);
}

int main() {
    test_shared_memory();
    test_warps();
    test_atomics();
    test_waiting_between_blocks();
}
