/* The one emulated device. What it does not have (clocks, a bus, a driver) reads as zero. */
#include <cstdio>

#include "runtime.h"

using namespace cuemu;

namespace {

cudaError_t answer(int *to, int value) {
    if (!to) return fail(cudaErrorInvalidValue);
    *to = value;
    return cudaSuccess;
}

} // namespace

cudaError_t cudaGetDeviceCount(int *count) { return answer(count, 1); }
cudaError_t cudaGetDevice(int *device) { return answer(device, 0); }
cudaError_t cudaDriverGetVersion(int *version) { return answer(version, 0); }
cudaError_t cudaRuntimeGetVersion(int *version) { return answer(version, 0); }
cudaError_t cudaDeviceSynchronize() { return device_state(); }

cudaError_t cudaSetDevice(int device) {
    return device == 0 ? cudaSuccess : fail(cudaErrorInvalidDevice);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
    if (device != 0) return fail(cudaErrorInvalidDevice);
    if (!properties) return fail(cudaErrorInvalidValue);
    cudaDeviceProp card{};
    snprintf(card.name, sizeof card.name, "CPU emulator");
    card.major = 8;
    card.multiProcessorCount = MULTIPROCESSORS;
    card.warpSize = 32;
    card.maxThreadsPerBlock = card.maxThreadsDim[0] = card.maxThreadsDim[1] = MAX_THREADS;
    card.maxThreadsDim[2] = MAX_BLOCK_Z;
    card.maxThreadsPerMultiProcessor = 2 * MAX_THREADS;
    card.maxGridSize[0] = MAX_GRID_X;
    card.maxGridSize[1] = card.maxGridSize[2] = MAX_GRID_YZ;
    card.regsPerBlock = card.regsPerMultiprocessor = 65536;
    card.totalGlobalMem = total_memory();
    card.totalConstMem = 65536;
    card.sharedMemPerBlock = SHARED_BYTES;
    card.sharedMemPerBlockOptin = SHARED_BYTES_OPT_IN;
    card.sharedMemPerMultiprocessor = SHARED_BYTES_OPT_IN + 1024;
    card.integrated = card.unifiedAddressing = 1;
    *properties = card;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
    cudaDeviceProp card{};
    if (cudaError_t error = cudaGetDeviceProperties(&card, device)) return error;
    switch (attribute) {
    case cudaDevAttrMaxThreadsPerBlock: return answer(value, card.maxThreadsPerBlock);
    case cudaDevAttrMaxSharedMemoryPerBlock: return answer(value, (int)card.sharedMemPerBlock);
    case cudaDevAttrWarpSize: return answer(value, card.warpSize);
    case cudaDevAttrMultiProcessorCount: return answer(value, card.multiProcessorCount);
    case cudaDevAttrComputeCapabilityMajor: return answer(value, card.major);
    case cudaDevAttrComputeCapabilityMinor: return answer(value, card.minor);
    case cudaDevAttrMaxThreadsPerMultiProcessor:
        return answer(value, card.maxThreadsPerMultiProcessor);
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
        return answer(value, (int)card.sharedMemPerMultiprocessor);
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
        return answer(value, (int)card.sharedMemPerBlockOptin);
    case cudaDevAttrL2CacheSize: return answer(value, card.l2CacheSize);
    case cudaDevAttrClockRate:
    case cudaDevAttrMemoryClockRate: return answer(value, 0);
    }
    return fail(cudaErrorInvalidValue);
}
