/* The ways to write a launch, and the launches that CUDA refuses. */
#include <string.h>

#include "../../expect.h"

__global__ void number_threads(unsigned *out) {
    unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    unsigned i = block * blockDim.x * blockDim.y * blockDim.z + thread;
    out[i] += i + 1;
}

namespace space {
template <class T, int N> __global__ void add(T *out, T extra = 0) { atomicAdd(out, N + extra); }
} // namespace space

__global__ void overloaded(int *out, int value) { atomicAdd(out, value); }
__global__ void overloaded(int *out, const int *value) { atomicAdd(out, value ? *value : 100); }

__global__ void changes_its_argument(int *out, int value) {
    value += (int)threadIdx.x;
    __syncthreads();
    atomicAdd(out, value);
}

__global__ void __launch_bounds__(64) bounded() {}
__global__ void nothing() {}

#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)

static void test_indices() {
    DeviceArray<unsigned> out(size_t{2} * 3 * 4 * 5 * 7 * 3);
    number_threads<<<dim3(2, 3, 4), dim3(5, 7, 3)>>>(out.data);
    unsigned next = 1;
    for (unsigned value : out.read()) EXPECT(value == next++);
}

static void test_spellings() {
    DeviceArray<int> out(1);
    int evaluated = 0;
    space::add<int, (4 >> 1)><<<(8 >> 2), 3>>>(out.data);
    overloaded<<<2, 2>>>(out.data, ++evaluated);
    LAUNCH(overloaded, out.data, nullptr);
    void (*pointer)(int *, int) = changes_its_argument;
    pointer<<<1, 4, 0, nullptr>>>(out.data, 10);
    EXPECT(evaluated == 1 && out.read()[0] == 12 + 4 + 100 + 46);
    EXPECT(strlen("k<<<1, 1>>>() __shared__") == 24);
}

/* CUDA 13 reports as invalid values what earlier releases call invalid configurations. */
static bool was_refused() {
    cudaError_t error = cudaPeekAtLastError();
    EXPECT(cudaGetLastError() == error && cudaGetLastError() == cudaSuccess);
    printf("%s\n", cudaGetErrorName(error));
    return error == cudaErrorInvalidConfiguration || error == cudaErrorInvalidValue;
}

static void test_limits() {
    nothing<<<1, 1024>>>();
    EXPECT(!was_refused());
    nothing<<<1, 1025>>>();
    EXPECT(was_refused());
    nothing<<<1, dim3(33, 32)>>>();
    EXPECT(was_refused());
    nothing<<<1, dim3(1, 1, 65)>>>();
    EXPECT(was_refused());
    nothing<<<0, 1>>>();
    EXPECT(was_refused());
    nothing<<<dim3(1, 65536), 1>>>();
    EXPECT(was_refused());
    bounded<<<1, 65>>>();
    EXPECT(was_refused());
    nothing<<<1, 1, 49153>>>();
    EXPECT(was_refused());
    SUCCEEDS(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
    nothing<<<1, 1, 60000>>>();
    EXPECT(!was_refused());
    SUCCEEDS(cudaDeviceSynchronize());
}

int main() {
    test_indices();
    test_spellings();
    test_limits();
}
