/* Calls of the runtime that are another call by a second name, or that only tune a real card. */
#include <cstdio>

#include "../include/cuemu/cache_policy.h"
#include "allocations.h"

using namespace cuemu;

/* There is only one memory, so a hint on where to keep a page is only checked. */
static cudaError_t take_hint(const void *pointer, cudaMemLocation location) {
    if (location.type == cudaMemLocationTypeDevice && location.id != 0)
        return require_device(location.id);
    return require(memory_type(pointer) == cudaMemoryTypeManaged);
}

cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *wanted) {
    return cudaGetDevice(wanted ? device : nullptr);
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int size, int device) {
    if (cudaError_t error = require_device(device)) return error;
    return require(text && size > 0 && snprintf(text, (size_t)size, "0000:00:00.0") < size);
}

static unsigned device_flags;
static cudaFuncCache cache_preference;

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    if (cudaError_t error = require(flags <= 0xFF && __builtin_popcount(flags & 7) <= 1))
        return error;
    device_flags = flags;
    return cudaSuccess;
}
cudaError_t cudaGetDeviceFlags(unsigned *flags) {
    return give(flags, device_flags | cudaDeviceMapHost);
}
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
    if (cudaError_t error = require((unsigned)preference <= cudaFuncCachePreferEqual)) return error;
    cache_preference = preference;
    return cudaSuccess;
}
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *preference) {
    return give(preference, cache_preference);
}
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *banks) {
    return give(banks, cudaSharedMemBankSizeFourByte);
}
cudaError_t cudaFuncSetSharedMemConfig(const void *, cudaSharedMemConfig) { return cudaSuccess; }
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return cudaSuccess; }
cudaError_t cudaFuncSetCacheConfig(const void *, cudaFuncCache) { return cudaSuccess; }
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t, cudaMemLocation location, unsigned,
                                 cudaStream_t) {
    return take_hint(pointer, location);
}
cudaError_t cudaMemAdvise(const void *pointer, size_t, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
    return take_hint(pointer,
                     advice <= cudaMemAdviseUnsetReadMostly ? cudaMemLocation{} : location);
}
cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void *pointer, size_t, unsigned) {
    return take_hint(pointer, {});
}

/* No part of this card's cache can be set aside, so only an empty window fits. */
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue *value) {
    if (cudaError_t error = require_stream(stream)) return error;
    return require(value && attribute == cudaStreamAttributeAccessPolicyWindow &&
                   !value->accessPolicyWindow.num_bytes);
}
cudaError_t cudaCtxResetPersistingL2Cache() { return sticky_error(); }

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
