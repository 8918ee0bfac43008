/* Thrust's vectors and algorithms beside kernels, and libcu++ within them. */
#include <cuda/atomic>
#include <cuda/std/array>
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include "../../expect.h"

__constant__ int offset;

struct Shifted {
    __device__ int operator()(int value) const { return value + offset; }
};

__global__ void negate(int *values) {
    cuda::std::array<int, 2> signs = {1, -1};
    values[threadIdx.x] *= signs[1];
}

/* Thread 0 waits for a later thread, and then reads what that wrote. */
__global__ void hand_over(int *words) {
    cuda::atomic_ref<int, cuda::thread_scope_device> flag(words[0]), count(words[1]);
    count.fetch_add(1, cuda::memory_order_relaxed);
    if (threadIdx.x == 40) words[2] = 7, flag.store(1, cuda::memory_order_release);
    if (threadIdx.x != 0) return;
    while (!flag.load(cuda::memory_order_acquire)) continue;
    words[3] = words[2];
}

int main() { /* NOLINT(bugprone-exception-escape): one would fail the test, as it should */
    thrust::device_vector<int> values(37);
    thrust::sequence(values.begin(), values.end());
    int *raw = thrust::raw_pointer_cast(values.data()), hundred = 100;
    negate<<<1, 37>>>(raw);
    thrust::sort(values.begin(), values.end());
    SUCCEEDS(cudaMemcpyToSymbol(offset, &hundred, sizeof hundred));
    thrust::transform(thrust::device, raw, raw + 37, raw, Shifted());
    values[1] = 5;
    thrust::host_vector<int> copy = values;
    EXPECT(copy[0] == 64 && copy[1] == 5 && copy[36] == 100);

    cudaStream_t stream;
    SUCCEEDS(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    negate<<<1, 2, 0, stream>>>(raw);
    EXPECT(thrust::reduce(thrust::cuda::par.on(stream), raw, raw + 2) == -69);

    thrust::device_ptr<int> words = thrust::device_malloc<int>(4);
    thrust::fill(words, words + 4, 0);
    hand_over<<<1, 64>>>(words.get());
    EXPECT(words[1] == 64 && words[3] == 7);
    thrust::device_free(words);

    /* Added one by one, the ones would be lost beside 2^24. */
    thrust::constant_iterator<float> ones(1);
    EXPECT(thrust::reduce(thrust::device, ones, ones + 40960, 16777216.0F) > 16800000);
}
