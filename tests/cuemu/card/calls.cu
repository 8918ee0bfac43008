/* Every call of the runtime, with good and bad arguments: what it returns, and whether
 * cudaGetLastError then agrees. */
#include <cuda_profiler_api.h>
#include <stdio.h>
#include <stdlib.h>

static void say(const char *call, cudaError_t error) {
    cudaError_t last = cudaGetLastError();
    printf("%s: %s%s%s\n", call, cudaGetErrorName(error), last == error ? "" : ", then ",
           last == error ? "" : cudaGetErrorName(last));
}
#define SAY(...) say(#__VA_ARGS__, __VA_ARGS__)
#define LAUNCH(...) say(#__VA_ARGS__, ((__VA_ARGS__), cudaPeekAtLastError()))
#define SHOW(value) printf("%s = %lld\n", #value, (long long)(value))

constexpr cudaMemcpyKind UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost,
                         ACROSS = cudaMemcpyDeviceToDevice, HOST = cudaMemcpyHostToHost,
                         ANY = cudaMemcpyDefault;

__device__ int variable[4];
__constant__ int constant[4];
__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}

static char *d, *pinned, *managed, *p, host[8192];
static size_t size, pitch;
static int number;

static void devices() {
    cudaDeviceProp card;
    SAY(cudaGetDeviceCount(nullptr));
    SAY(cudaGetDevice(nullptr));
    SAY(cudaSetDevice(-1));
    SAY(cudaSetDevice(99));
    SAY(cudaGetDeviceProperties(&card, 99));
    SAY(cudaGetDeviceProperties(nullptr, 0));
    SAY(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 99));
    SAY(cudaDeviceGetAttribute(&number, (cudaDeviceAttr)0, 0));
    SAY(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
    SAY(cudaDriverGetVersion(nullptr));
    SAY(cudaRuntimeGetVersion(nullptr));
    SAY(cudaChooseDevice(&number, nullptr));
    SAY(cudaDeviceCanAccessPeer(&number, 0, 0));
    SAY(cudaDeviceCanAccessPeer(&number, 0, 99));
    SAY(cudaDeviceCanAccessPeer(nullptr, 0, 0));
    SAY(cudaSetDeviceFlags(cudaDeviceMapHost));
    SAY(cudaSetDeviceFlags(3));
    SAY(cudaSetDeviceFlags(0x1000));
    SAY(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    SAY(cudaDeviceSetCacheConfig((cudaFuncCache)9));
    SAY(cudaFuncSetCacheConfig(nothing, cudaFuncCachePreferL1));
    SAY(cudaDeviceGetLimit(&size, cudaLimitStackSize));
    SHOW(size);
    SAY(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize));
    SHOW(size);
    SAY(cudaDeviceGetLimit(nullptr, cudaLimitStackSize));
    SAY(cudaDeviceGetLimit(&size, (cudaLimit)99));
    SAY(cudaDeviceSetLimit((cudaLimit)99, 1));
    SAY(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 24));
    SAY(cudaProfilerStart());
    SAY(cudaProfilerStop());
    SAY(cudaMemGetInfo(nullptr, nullptr));
    cudaGetDeviceProperties(&card, 0);
    SHOW(card.integrated);
    SHOW(card.concurrentKernels);
    SHOW(card.surfaceAlignment);
    SHOW(card.textureAlignment);
    SHOW(card.memPitch);
    SHOW(card.totalConstMem);
    for (int code :
         {0,   1,   2,   3,   9,   12,  13,  17,  21,  35,  46,  52,  98,  100, 101, 209, 222,
          400, 600, 700, 701, 702, 710, 712, 713, 715, 716, 717, 719, 801, 999, 215, 1000})
        printf("%d %s: %s\n", code, cudaGetErrorName((cudaError_t)code),
               cudaGetErrorString((cudaError_t)code));
}

static void allocations() {
    cudaPitchedPtr box;
    cudaPointerAttributes what;
    SAY(cudaMalloc((void **)nullptr, 4));
    SAY(cudaMalloc(&(p = host), 0));
    SHOW(p == nullptr);
    SAY(cudaMalloc(&(p = host), 1ULL << 50));
    SHOW(p == nullptr);
    SAY(cudaMalloc(&p, -4));
    SAY(cudaMallocHost((void **)nullptr, 4));
    SAY(cudaMallocHost(&p, 0));
    SAY(cudaHostAlloc(&p, 4, 0x80));
    SAY(cudaMallocManaged(&p, 0));
    SAY(cudaMallocManaged(&p, 4, 0));
    SAY(cudaMallocManaged(&p, 4, cudaMemAttachSingle));
    SAY(cudaMallocPitch(&p, nullptr, 4, 4));
    SAY(cudaMallocPitch(&p, &pitch, 0, 4));
    SAY(cudaMallocPitch(&p, &pitch, 513, 2));
    SHOW(pitch);
    SAY(cudaFree(p + 1));
    SAY(cudaFree(p));
    SAY(cudaFree(p));
    SAY(cudaMalloc3D(nullptr, {4, 4, 4}));
    SAY(cudaMalloc3D(&box, {4, 0, 4}));
    SAY(cudaFree(host));
    SAY(cudaFree(pinned));
    SAY(cudaFreeHost(d));
    SAY(cudaFreeHost(host));
    SAY(cudaFreeHost(managed));
    SAY(cudaFreeHost(nullptr));
    SAY(cudaMallocAsync(&p, 4, 0));
    SAY(cudaFreeAsync(p, 0));
    SAY(cudaFreeAsync(nullptr, 0));
    SAY(cudaFreeAsync(host, 0));
    SAY(cudaHostRegister(nullptr, 4, 0));
    SAY(cudaHostRegister(host, 0, 0));
    SAY(cudaHostRegister(host, 64, 0x80));
    SAY(cudaHostRegister(pinned, 4, 0));
    SAY(cudaHostRegister(d, 4, 0));
    SAY(cudaHostRegister(host + 8, 64, 0));
    SAY(cudaHostRegister(host + 8, 64, 0));
    SAY(cudaHostRegister(host, 64, 0));
    SAY(cudaHostGetDevicePointer(&p, host + 8, 0));
    SAY(cudaFreeHost(host + 8));
    SAY(cudaHostUnregister(host + 9));
    SAY(cudaHostUnregister(host + 8));
    SAY(cudaHostUnregister(host + 8));
    SAY(cudaHostUnregister(pinned));
    SAY(cudaHostUnregister(nullptr));
    SAY(cudaHostGetDevicePointer(&p, pinned, 0));
    SAY(cudaHostGetDevicePointer(&p, pinned, 1));
    SAY(cudaHostGetDevicePointer(&p, host, 0));
    SAY(cudaHostGetDevicePointer(&p, d, 0));
    SAY(cudaPointerGetAttributes(nullptr, d));
    for (char *pointer : {d + 1, pinned, managed, host, (char *)nullptr}) {
        SAY(cudaPointerGetAttributes(&what, pointer));
        printf("type %d, device %d, for the device %d, for the host %d\n", what.type, what.device,
               what.devicePointer != nullptr, what.hostPointer != nullptr);
    }
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0}, absent = {cudaMemLocationTypeDevice, 99};
    SAY(cudaMemPrefetchAsync(managed, 64, gpu, 0));
    SAY(cudaMemPrefetchAsync(managed, 64, absent, 0));
    SAY(cudaMemPrefetchAsync(d, 64, gpu, 0));
    SAY(cudaMemAdvise(managed, 64, cudaMemAdviseSetReadMostly, gpu));
    SAY(cudaMemAdvise(d, 64, cudaMemAdviseSetReadMostly, gpu));
    SAY(cudaStreamAttachMemAsync(0, managed, 0, cudaMemAttachGlobal));
    SAY(cudaStreamAttachMemAsync(0, d, 0, cudaMemAttachGlobal));
}

static void copies() {
    for (cudaMemcpyKind kind : {HOST, UP, DOWN, ACROSS, ANY}) {
        const char *const names[] = {"device", "pinned", "managed", "pageable"};
        char *const places[] = {d, pinned, managed, host};
        for (int to = 0; to < 4; to++) {
            printf("kind %d, to %s from each:", kind, names[to]);
            for (char *from : places) printf(" %d", cudaMemcpy(places[to], from + 64, 4, kind));
            printf("\n");
        }
    }
    cudaGetLastError();
    SAY(cudaMemcpy(d, host, 4, (cudaMemcpyKind)7));
    SAY(cudaMemcpy(nullptr, nullptr, 0, UP));
    SAY(cudaMemcpy(nullptr, host, 4, UP));
    SAY(cudaMemcpy(d, nullptr, 4, UP));
    SAY(cudaMemcpy(d, host, 1025, UP));
    SAY(cudaMemcpy(host, d + 1000, 25, DOWN));
    SAY(cudaMemcpyAsync(d, host, 1025, UP));
    SAY(cudaMemcpyAsync(d, host, 4, (cudaMemcpyKind)7));
    SAY(cudaMemcpy2D(d, 512, host, 16, 16, 2, UP));
    SAY(cudaMemcpy2D(d, 512, host, 16, 16, 3, UP));
    SAY(cudaMemcpy2D(d, 8, host, 16, 16, 1, UP));
    SAY(cudaMemcpy2D(d, 16, host, 8, 16, 1, UP));
    SAY(cudaMemcpy2D(d, 8, host, 16, 16, 2, UP));
    SAY(cudaMemcpy2D(d, 16, host, 8, 16, 2, UP));
    SAY(cudaMemcpy2D(d, 8, host, 16, 16, 0, UP));
    SAY(cudaMemcpy2D(d, 0, host, 0, 16, 1, UP));
    SAY(cudaMemcpy2D(d, 16, host, 16, 0, 2, UP));
    SAY(cudaMemcpy2DAsync(d, 8, host, 16, 16, 2, UP));
    cudaMemcpy3DParms box = {};
    SAY(cudaMemcpy3D(nullptr));
    SAY(cudaMemcpy3D(&box));
    box.srcPtr = {host, 16, 16, 4}, box.dstPtr = {d, 32, 16, 4}, box.kind = UP;
    SAY(cudaMemcpy3D(&(box.extent = {16, 4, 8}, box)));
    SAY(cudaMemcpy3D(&(box.extent = {16, 4, 9}, box)));
    SAY(cudaMemcpy3D(&(box.extent = {16, 5, 2}, box)));
    SAY(cudaMemcpy3D(&(box.extent = {17, 4, 2}, box)));
    SAY(cudaMemset(nullptr, 0, 0));
    SAY(cudaMemset(nullptr, 0, 4));
    SAY(cudaMemset(host, 0, 4));
    SAY(cudaMemset(pinned, 0, 4));
    SAY(cudaMemset(managed, 0, 4));
    SAY(cudaMemset(d, 0, 1025));
    SAY(cudaMemsetAsync(d, 0, 1025));
    SAY(cudaMemset2D(d, 8, 0, 16, 1));
    SAY(cudaMemset2D(d, 8, 0, 16, 2));
    SAY(cudaMemset2D(d, 512, 0, 16, 3));
    SAY(cudaMemset3D({d, 32, 16, 4}, 0, {16, 4, 8}));
    SAY(cudaMemset3D({d, 32, 16, 4}, 0, {16, 4, 9}));
    SAY(cudaMemcpyToSymbol(constant, host, 16));
    SAY(cudaMemcpyToSymbol(constant, host, 17));
    SAY(cudaMemcpyToSymbol(constant, host, 8, 12));
    SAY(cudaMemcpyToSymbol(constant, d, 8, 0, ACROSS));
    SAY(cudaMemcpyToSymbol(constant, host, 8, 0, DOWN));
    SAY(cudaMemcpyToSymbol("constant", host, 4));
    SAY(cudaMemcpyToSymbol(host, host, 0));
    SAY(cudaMemcpyFromSymbol(host, variable, 17));
    SAY(cudaMemcpyFromSymbol(host, variable, 8, 0, UP));
    SAY(cudaMemcpyFromSymbol(host, d, 4));
    SAY(cudaMemcpyToSymbolAsync(constant, host, 17));
    SAY(cudaMemcpyFromSymbolAsync(host, variable, 16));
    SAY(cudaMemcpy(variable, host, 4, UP));
    SAY(cudaMemset(variable, 0, 4));
    SAY(cudaGetSymbolSize(&size, host));
    SAY(cudaGetSymbolAddress((void **)&p, host));
    SAY(cudaGetSymbolAddress((void **)&p, variable));
    SAY(cudaFree(p));
}

static void launches() {
    LAUNCH(nothing<<<0, 1>>>());
    LAUNCH(nothing<<<1, 0>>>());
    LAUNCH(nothing<<<1, 1025>>>());
    LAUNCH(nothing<<<1, dim3(33, 32)>>>());
    LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>());
    LAUNCH(nothing<<<dim3(1, 65536), 1>>>());
    LAUNCH(nothing<<<1, 1, 49152>>>());
    LAUNCH(nothing<<<1, 1, 49153>>>());
    LAUNCH(bounded<<<1, 65>>>());
    SAY(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
    SAY(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    SAY(cudaFuncSetAttribute(nothing, cudaFuncAttributePreferredSharedMemoryCarveout, -1));
    SAY(cudaFuncSetAttribute(nothing, cudaFuncAttributePreferredSharedMemoryCarveout, -2));
    SAY(cudaFuncSetAttribute(nothing, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    SAY(cudaFuncSetAttribute(nothing, (cudaFuncAttribute)0, 0));
    SAY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, nothing, 0, 0));
    SAY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(nullptr, nothing, 32, 0));
    for (int threads : {1024, 1025}) {
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, nothing, threads, 0);
        SHOW(number);
    }
}

static void streams_and_events() {
    cudaStream_t stream;
    cudaEvent_t event, unused, untimed;
    float ms;
    SAY(cudaStreamCreate(nullptr));
    SAY(cudaStreamCreateWithFlags(&stream, 2));
    SAY(cudaStreamCreateWithPriority(&stream, 0, -99));
    SAY(cudaStreamQuery(stream));
    SAY(cudaStreamDestroy(nullptr));
    SAY(cudaStreamDestroy(cudaStreamLegacy));
    SAY(cudaStreamSynchronize(cudaStreamPerThread));
    SAY(cudaDeviceGetStreamPriorityRange(nullptr, nullptr));
    SAY(cudaLaunchHostFunc(stream, nullptr, nullptr));
    SAY(cudaStreamAddCallback(stream, nullptr, nullptr, 0));
    SAY(cudaStreamAddCallback(
        stream, [](cudaStream_t, cudaError_t, void *) {}, nullptr, 1));
    SAY(cudaEventCreate(nullptr));
    SAY(cudaEventCreateWithFlags(&event, 8));
    SAY(cudaEventCreateWithFlags(&event, cudaEventBlockingSync));
    SAY(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    SAY(cudaEventCreate(&unused));
    SAY(cudaEventQuery(unused));
    SAY(cudaEventSynchronize(unused));
    SAY(cudaStreamWaitEvent(stream, unused));
    SAY(cudaStreamWaitEvent(stream, unused, 8));
    SAY(cudaStreamWaitEvent(stream, nullptr));
    SAY(cudaEventRecord(nullptr));
    SAY(cudaEventQuery(nullptr));
    SAY(cudaEventSynchronize(nullptr));
    SAY(cudaEventDestroy(nullptr));
    SAY(cudaEventRecord(event, stream));
    SAY(cudaEventRecord(untimed, stream));
    SAY(cudaStreamSynchronize(stream));
    SAY(cudaEventElapsedTime(&ms, event, event));
    SAY(cudaEventElapsedTime(nullptr, event, event));
    SAY(cudaEventElapsedTime(&ms, event, unused));
    SAY(cudaEventElapsedTime(&ms, event, untimed));
    SAY(cudaEventElapsedTime(&ms, event, nullptr));
    SAY(cudaStreamDestroy(stream));
}

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    cudaMalloc(&d, 1024);
    cudaMallocHost(&pinned, 1024);
    cudaMallocManaged(&managed, 1024);
    devices();
    allocations();
    launches();
    streams_and_events();
    copies();
}
