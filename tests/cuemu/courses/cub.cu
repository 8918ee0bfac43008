/* CUB against the C++ library's algorithms. */
#include <algorithm>
#include <cub/cub.cuh>
#include <cub/device/device_scan.cuh>
#include <numeric>

#include "../../expect.h"

using Ints = std::vector<int>;
constexpr int THREADS = 96, ITEMS = 3, TILE = THREADS * ITEMS, COUNT = 2 * TILE - 5;

struct Larger {
    __device__ int operator()(int a, int b) const { return max(a, b); }
};
struct IsOdd {
    __device__ bool operator()(int value) const { return value % 2 != 0; }
};
struct Carry {
    int total;
    __device__ int operator()(int more) { return (total += more) - more; }
};

__global__ void by_block(const int *in, int *sums, int *sorted, int *facts) {
    using Scan = cub::BlockScan<int, THREADS>;
    using Sort = cub::BlockRadixSort<int, THREADS, ITEMS>;
    using Reduce = cub::BlockReduce<int, THREADS>;
    __shared__ union {
        Scan::TempStorage scan;
        Sort::TempStorage sort;
        Reduce::TempStorage reduce;
    } shared;
    int items[ITEMS], scanned[ITEMS], total, t = threadIdx.x;
    Carry carry = {0};
    for (int first = 0; first < COUNT; first += TILE) {
        cub::BlockLoad<int, THREADS, ITEMS>().Load(in + first, items, min(TILE, COUNT - first), 0);
        Scan(shared.scan).ExclusiveSum(items, scanned, carry);
        cub::BlockStore<int, THREADS, ITEMS>().Store(sums + first, scanned,
                                                     min(TILE, COUNT - first));
        __syncthreads();
    }
    cub::LoadDirectStriped<THREADS>(t, in, items);
    Sort(shared.sort).SortBlockedToStriped(items);
    cub::StoreDirectStriped<THREADS>(t, sorted, items);
    __syncthreads();
    int sum = Reduce(shared.reduce).Sum(in[t], 50),
        largest = cub::BlockReduce<int, THREADS>().Reduce(items, Larger());
    if (t == 0) facts[0] = sum, facts[1] = largest;
    __syncthreads();
    Scan(shared.scan).InclusiveSum(in[t], sum, total);
    if (t == 40) facts[2] = sum, facts[3] = total;

    __shared__ cub::WarpReduce<int, 8>::TempStorage eighths[THREADS / 8];
    __shared__ cub::WarpScan<int>::TempStorage warps[THREADS / 32];
    sum = cub::WarpReduce<int, 8>(eighths[t / 8]).Sum(in[t]);
    cub::WarpScan<int>(warps[t / 32]).ExclusiveSum(in[t], total);
    if (t == 40) facts[4] = sum, facts[5] = total;
}

template <class Call> static void twice(Call call) {
    size_t bytes = 0;
    SUCCEEDS(call(nullptr, bytes));
    DeviceArray<char> temp(bytes);
    SUCCEEDS(call(temp.data, bytes));
}
#define RUN(primitive, ...)                                                                        \
    twice([&](void *temp, size_t &bytes) { return cub::primitive(temp, bytes, __VA_ARGS__); })

int main() {
    Ints values(COUNT), sums(COUNT), odd;
    for (int i = 0, seed = 1; i < COUNT; i++)
        values[i] = (seed = (seed * 75 + 74) % 65537) % 2000 - 1000;
    std::exclusive_scan(values.begin(), values.end(), sums.begin(), 0);
    Ints tile(values.begin(), values.begin() + TILE), sorted = values;
    std::sort(tile.begin(), tile.end());
    std::sort(sorted.begin(), sorted.end());
    std::copy_if(values.begin(), values.end(), std::back_inserter(odd),
                 [](int value) { return value % 2; });

    DeviceArray<int> in(values), out(COUNT), more(TILE), facts(6), ends({0, 9, 9, 50});
    by_block<<<1, THREADS>>>(in.data, out.data, more.data, facts.data);
    EXPECT(out.read() == sums && more.read() == tile);
    EXPECT(facts.read() == Ints({sums[50], tile.back(), sums[41], sums[THREADS],
                                 sums[48] - sums[40], sums[40] - sums[32]}));

    RUN(DeviceRadixSort::SortKeys, in.data, out.data, COUNT);
    EXPECT(out.read() == sorted);
    RUN(DeviceScan::ExclusiveSum, in.data, out.data, COUNT);
    EXPECT(out.read() == sums);
    RUN(DeviceReduce::Sum, in.data, facts.data, COUNT - 1);
    RUN(DeviceReduce::ArgMin, in.data, facts.data + 1, facts.data + 2, COUNT);
    RUN(DeviceSegmentedReduce::Sum, in.data, facts.data + 3, 3, ends.data, ends.data + 1);
    int least = int(std::min_element(values.begin(), values.end()) - values.begin());
    EXPECT(facts.read() == Ints({sums.back(), sorted[0], least, sums[9], 0, sums[50] - sums[9]}));
    RUN(DeviceSelect::If, in.data, out.data, facts.data, COUNT, IsOdd());
    RUN(DeviceHistogram::HistogramEven, in.data, facts.data + 1, 3, -500, 500, COUNT);
    EXPECT(facts.read()[0] == (int)odd.size() &&
           std::equal(odd.begin(), odd.end(), out.read().begin()));
    EXPECT(facts.read()[2] == std::count_if(values.begin(), values.end(),
                                            [](int value) { return value >= 0 && value < 500; }));

    DeviceArray<float> keys({0.5F, -3, 8, -0.25F}), sorted_keys(4);
    RUN(DeviceRadixSort::SortPairsDescending, keys.data, sorted_keys.data, ends.data, facts.data,
        4);
    EXPECT(sorted_keys.read() == std::vector<float>({8, 0.5F, -0.25F, -3}) &&
           facts.read()[2] == 50);
}
