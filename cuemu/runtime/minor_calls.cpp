/* Calls of the runtime that are another call by a second name, or that only tune a real card. */
#include "allocations.h"

using namespace cuemu;

static cudaError_t require_device(int device) {
    return require(device == 0, cudaErrorInvalidDevice);
}

/* There is only one memory, so a hint on where to keep a page is only checked. */
static cudaError_t take_hint(const void *pointer, cudaMemLocation where) {
    if (where.type == cudaMemLocationTypeDevice && where.id != 0) return require_device(where.id);
    return require(memory_type(pointer) == cudaMemoryTypeManaged);
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *wanted) {
    return cudaGetDevice(wanted ? device : nullptr);
}

cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer) {
    if (!can) return fail(cudaErrorInvalidValue);
    *can = 0; /* there is only one device */
    return require_device(device | peer);
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    return require(flags <= 0xFF && __builtin_popcount(flags & 7) <= 1);
}
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
    return require((unsigned)preference <= cudaFuncCachePreferEqual);
}
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return cudaSuccess; }
cudaError_t cudaFuncSetCacheConfig(const void *, cudaFuncCache) { return cudaSuccess; }
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t, cudaMemLocation where, unsigned,
                                 cudaStream_t) {
    return take_hint(pointer, where);
}
cudaError_t cudaMemAdvise(const void *pointer, size_t, cudaMemoryAdvise advice,
                          cudaMemLocation where) {
    return take_hint(pointer, advice <= cudaMemAdviseUnsetReadMostly ? cudaMemLocation{} : where);
}
cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void *pointer, size_t, unsigned) {
    return take_hint(pointer, {});
}

cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
    return {width, height, depth};
}
cudaPos make_cudaPos(size_t x, size_t y, size_t z) { return {x, y, z}; }
cudaPitchedPtr make_cudaPitchedPtr(void *data, size_t pitch, size_t width, size_t height) {
    return {data, pitch, width, height};
}

cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned flags) {
    return cudaMallocHost(flags < 2 * cudaHostAllocWriteCombined ? pointer : nullptr, bytes);
}
cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream) {
    if (cudaError_t error = require_stream(stream)) return error;
    return cudaMalloc(pointer, bytes);
}
