/* The runtime's calls that other courses use: graphs, pools, peers, and launching by address. */
#include <cuda.h>
#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>

#include "../../expect.h"

#if !defined(__DRIVER_TYPES_H__) || !defined(__CUDA_RUNTIME_H__) || CUDA_VERSION < 13000
#error "a macro that helper_cuda.h tests is missing"
#endif

#define FAILS(call, error) same_error(call, error, __LINE__)

static int wrong;
static void same_error(cudaError_t got, cudaError_t wanted, int line) {
    if (got != wanted) wrong++, printf("line %d gave %s\n", line, cudaGetErrorName(got));
    cudaGetLastError();
}

__global__ void affine(int *values, int factor, int term) {
    values[threadIdx.x] = values[threadIdx.x] * factor + term;
}
__global__ void add(int *to, const int *a, const int *b) {
    to[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
}

struct Wide {
    double parts[5];
};
struct Owner {
    int value;
    __host__ __device__ ~Owner() {}
};
template <class... Rest>
__global__ void __launch_bounds__(96)
    mixed(double *out, char small, float, Wide wide, Owner owner, Rest... rest) {
    *out = __dp4a(make_char4(1, -2, 3, 4), make_char4(2, 3, 0, 1), 0) + small + wide.parts[4] +
           owner.value + (rest + ...);
}

static void properties() {
    cudaDeviceProp card;
    SUCCEEDS(cudaGetDeviceProperties(&card, 0));
    int value;
    SUCCEEDS(cudaDeviceGetAttribute(&value, cudaDevAttrMaxSurface2DLayeredLayers, 0));
    EXPECT(value == card.maxSurface2DLayered[2] && value == 2048 && card.maxTexture2D[1] == 65536);
    SUCCEEDS(cudaDeviceGetAttribute(&value, cudaDevAttrMemoryClockRate, 0));
    EXPECT(value > 0 && card.memoryBusWidth > 0 && card.memoryPoolsSupported && !card.integrated);
    FAILS(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)44000, 0), cudaErrorInvalidValue);
    cudaStream_t urgent;
    int greatest;
    SUCCEEDS(cudaDeviceGetStreamPriorityRange(nullptr, &greatest));
    SUCCEEDS(cudaStreamCreateWithPriority(&urgent, 0, -100));
    SUCCEEDS(cudaStreamGetPriority(urgent, &value));
    EXPECT(card.streamPrioritiesSupported && value == greatest && greatest < 0);
    nvtxRangePushA("range");
    SUCCEEDS(cudaProfilerStart());
    nvtxRangePop();
}

static void peers() {
    int can = 1, count;
    SUCCEEDS(cudaGetDeviceCount(&count));
    SUCCEEDS(cudaDeviceCanAccessPeer(&can, 0, 0));
    EXPECT(!can);
    FAILS(cudaDeviceEnablePeerAccess(0, 0), cudaErrorPeerAccessUnsupported);
    FAILS(cudaDeviceEnablePeerAccess(count, 0), cudaErrorInvalidDevice);
    FAILS(cudaDeviceDisablePeerAccess(0), cudaErrorPeerAccessNotEnabled);
    FAILS(cudaDeviceGetP2PAttribute(&can, cudaDevP2PAttrAccessSupported, 0, 0),
          cudaErrorInvalidDevice);
    DeviceArray<int> from({4, 5}), to(2);
    SUCCEEDS(cudaMemcpyPeer(to.data, 0, from.data, 0, 8));
    EXPECT(to.read()[1] == 5);
    FAILS(cudaMemcpyPeer(to.data, count, from.data, 0, 8), cudaErrorInvalidDevice);
}

static void pools(cudaStream_t stream) {
    cudaMemPool_t pool;
    SUCCEEDS(cudaDeviceGetDefaultMemPool(&pool, 0));
    unsigned long long bytes = 1 << 20;
    SUCCEEDS(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes));
    int *values;
    SUCCEEDS(cudaMallocAsync(&values, 4096, stream));
    SUCCEEDS(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
    EXPECT(bytes == 4096);
    FAILS(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes),
          cudaErrorInvalidValue);
    SUCCEEDS(cudaFreeAsync(values, stream));
    SUCCEEDS(cudaStreamSynchronize(stream));
    SUCCEEDS(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
    EXPECT(bytes == 0);
    SUCCEEDS(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &bytes));
    EXPECT(bytes == 4096);
    FAILS(cudaMemPoolDestroy(pool), cudaErrorInvalidValue);
}

static void launch_by_address() {
    DeviceArray<double> out(1);
    char small = 3;
    float unused = 0, last = 0.5F;
    Wide wide = {{0, 0, 0, 0, 20}};
    Owner owner = {100};
    long big = 4000;
    void *arguments[] = {&out.data, &small, &unused, &wide, &owner, &big, &last};
    const void *kernel = (const void *)mixed<long, float>;
    SUCCEEDS(cudaLaunchKernel(kernel, 1, 1, arguments, 0, nullptr));
    EXPECT(out.read()[0] == 4123.5);
    cudaFuncAttributes attributes;
    SUCCEEDS(cudaFuncGetAttributes(&attributes, kernel));
    EXPECT(attributes.maxThreadsPerBlock == 96);
    FAILS(cudaLaunchKernel(kernel, 1, 97, arguments, 0, nullptr), cudaErrorInvalidValue);
}

static void count_call(void *calls) { ++*static_cast<int *>(calls); }

static void captured_fork_and_join(cudaStream_t stream, cudaStream_t other) {
    DeviceArray<int> a({1, 2, 3}), b({10, 20, 30}), sum(3);
    cudaEvent_t fork, join;
    SUCCEEDS(cudaEventCreate(&fork));
    SUCCEEDS(cudaEventCreate(&join));
    int calls = 0, *scratch;
    SUCCEEDS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SUCCEEDS(cudaEventRecord(fork, stream));
    SUCCEEDS(cudaStreamWaitEvent(other, fork));
    affine<<<1, 3, 0, stream>>>(a.data, 2, 0);
    affine<<<1, 3, 0, other>>>(b.data, 1, 1);
    SUCCEEDS(cudaEventRecord(join, other));
    SUCCEEDS(cudaStreamWaitEvent(stream, join));
    SUCCEEDS(cudaMallocAsync(&scratch, 12, stream));
    add<<<1, 3, 0, stream>>>(scratch, a.data, b.data);
    SUCCEEDS(cudaMemcpyAsync(sum.data, scratch, 12, cudaMemcpyDeviceToDevice, stream));
    SUCCEEDS(cudaFreeAsync(scratch, stream));
    SUCCEEDS(cudaLaunchHostFunc(stream, count_call, &calls));
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    SUCCEEDS(cudaStreamEndCapture(stream, &graph));
    size_t nodes, roots;
    SUCCEEDS(cudaGraphGetNodes(graph, nullptr, &nodes));
    SUCCEEDS(cudaGraphGetRootNodes(graph, nullptr, &roots));
    EXPECT(nodes == 7 && roots == 2 && a.read()[2] == 3 && calls == 0);
    SUCCEEDS(cudaGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
    SUCCEEDS(cudaGraphDestroy(graph));
    for (cudaStream_t on : {stream, other, stream}) SUCCEEDS(cudaGraphLaunch(exec, on));
    SUCCEEDS(cudaStreamSynchronize(stream));
    EXPECT(sum.read() == std::vector<int>({21, 39, 57}) && calls == 3);
    SUCCEEDS(cudaGraphExecDestroy(exec));
}

static void built_by_node(cudaStream_t stream) {
    DeviceArray<int> values(3);
    cudaGraph_t graph, parent;
    cudaGraphNode_t fill, kernel, child;
    cudaGraphExec_t exec;
    SUCCEEDS(cudaGraphCreate(&graph, 0));
    int factor = 2, term = 1;
    void *arguments[] = {&values.data, &factor, &term};
    cudaKernelNodeParams launch = {(void *)affine, 1, 3, 0, arguments, nullptr};
    cudaMemsetParams setting = {values.data, 0, 1000, 4, 3, 1};
    SUCCEEDS(cudaGraphAddKernelNode(&kernel, graph, nullptr, 0, &launch));
    SUCCEEDS(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &setting));
    SUCCEEDS(cudaGraphAddDependencies(graph, &fill, &kernel, nullptr, 1));
    factor = 3; /* the node has its own copy */
    SUCCEEDS(cudaGraphInstantiate(&exec, graph));
    SUCCEEDS(cudaGraphLaunch(exec, stream));
    EXPECT(values.read()[2] == 2001);
    SUCCEEDS(cudaGraphExecKernelNodeSetParams(exec, kernel, &launch));
    SUCCEEDS(cudaGraphLaunch(exec, stream));
    EXPECT(values.read()[2] == 3001);

    SUCCEEDS(cudaGraphCreate(&parent, 0));
    SUCCEEDS(cudaGraphAddChildGraphNode(&child, parent, nullptr, 0, graph));
    SUCCEEDS(cudaGraphAddKernelNode(&child, parent, &child, 1, &launch));
    cudaGraphExecUpdateResultInfo outcome;
    FAILS(cudaGraphExecUpdate(exec, parent, &outcome), cudaErrorGraphExecUpdateFailure);
    SUCCEEDS(cudaGraphInstantiate(&exec, parent));
    SUCCEEDS(cudaGraphLaunch(exec, nullptr));
    EXPECT(values.read()[0] == 6004);
    SUCCEEDS(cudaGraphAddDependencies(graph, &kernel, &fill, nullptr, 1));
    FAILS(cudaGraphInstantiate(&exec, graph), cudaErrorInvalidValue);
}

static void spoilt_captures(cudaStream_t stream, cudaStream_t other) {
    DeviceArray<int> values(3);
    cudaGraph_t graph;
    void *memory;
    FAILS(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal),
          cudaErrorStreamCaptureUnsupported);
    FAILS(cudaStreamEndCapture(stream, &graph), cudaErrorIllegalState);
    for (int mistake = 0; mistake < 4; mistake++) {
        SUCCEEDS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        if (mistake == 0) FAILS(cudaStreamSynchronize(stream), cudaErrorStreamCaptureUnsupported);
        if (mistake == 1) FAILS(cudaDeviceSynchronize(), cudaErrorStreamCaptureUnsupported);
        if (mistake == 2) FAILS(cudaMalloc(&memory, 4), cudaErrorStreamCaptureUnsupported);
        if (mistake == 3) FAILS(cudaMemset(values.data, 0, 4), cudaErrorStreamCaptureImplicit);
        FAILS(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureInvalidated);
    }
    cudaEvent_t fork;
    SUCCEEDS(cudaEventCreate(&fork));
    SUCCEEDS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SUCCEEDS(cudaEventRecord(fork, stream));
    SUCCEEDS(cudaStreamWaitEvent(other, fork));
    affine<<<1, 3, 0, other>>>(values.data, 1, 1);
    FAILS(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureUnjoined);
}

int main() {
    cudaStream_t stream, other;
    SUCCEEDS(cudaStreamCreate(&stream));
    SUCCEEDS(cudaStreamCreate(&other));
    properties();
    peers();
    pools(stream);
    launch_by_address();
    captured_fork_and_join(stream, other);
    built_by_node(stream);
    spoilt_captures(stream, other);
    return wrong;
}
