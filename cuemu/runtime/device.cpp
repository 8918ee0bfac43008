/* The one emulated device. What it does not have (clocks, a bus, a driver) reads as zero. */
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "allocations.h"

using namespace cuemu;

namespace {

constexpr size_t MAX_BLOCKS = 32;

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
cudaError_t cudaDeviceSynchronize() { return wait_for_device(); }

cudaError_t cudaDeviceReset() {
    wait_for_device();
    release_allocations();
    clear_errors();
    return cudaSuccess;
}

/* They are only remembered: the emulator's own limits are above them. */
static size_t limits[] = {1 << 10, 1 << 20, 1 << 23};

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    if ((unsigned)limit > cudaLimitMallocHeapSize) return fail(cudaErrorInvalidValue);
    limits[limit] = value;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
    if (!value || (unsigned)limit > cudaLimitMallocHeapSize) return fail(cudaErrorInvalidValue);
    *value = limits[limit];
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void * /*kernel*/,
                                                          int threads, size_t shared_bytes) {
    if (threads < 1) return fail(cudaErrorInvalidValue);
    size_t by_threads =
        threads > (int)MAX_THREADS ? 0 : 2 * MAX_THREADS / 32 / ((threads + 31) / 32);
    return answer(blocks, (int)std::min({by_threads, MAX_BLOCKS,
                                         (SHARED_BYTES_OPT_IN + 1024) / (shared_bytes + 1024)}));
}

long long clock64() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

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
    card.integrated = card.unifiedAddressing = card.managedMemory = card.canMapHostMemory = 1;
    card.concurrentManagedAccess = card.deviceOverlap = 1;
    card.maxBlocksPerMultiProcessor = MAX_BLOCKS;
    card.memPitch = MAX_GRID_X;
    card.textureAlignment = PITCH_BYTES;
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
    case cudaDevAttrMaxBlockDimX:
    case cudaDevAttrMaxBlockDimY:
    case cudaDevAttrMaxBlockDimZ:
        return answer(value, card.maxThreadsDim[attribute - cudaDevAttrMaxBlockDimX]);
    case cudaDevAttrMaxGridDimX:
    case cudaDevAttrMaxGridDimY:
    case cudaDevAttrMaxGridDimZ:
        return answer(value, card.maxGridSize[attribute - cudaDevAttrMaxGridDimX]);
    case cudaDevAttrTotalConstantMemory: return answer(value, (int)card.totalConstMem);
    case cudaDevAttrMaxRegistersPerBlock: return answer(value, card.regsPerBlock);
    case cudaDevAttrManagedMemory:
    case cudaDevAttrConcurrentManagedAccess: return answer(value, card.managedMemory);
    case cudaDevAttrMaxBlocksPerMultiprocessor:
        return answer(value, card.maxBlocksPerMultiProcessor);
    case cudaDevAttrComputeMode:
    case cudaDevAttrCooperativeLaunch:
    case cudaDevAttrGlobalMemoryBusWidth:
    case cudaDevAttrClockRate:
    case cudaDevAttrMemoryClockRate: return answer(value, 0);
    }
    return fail(cudaErrorInvalidValue);
}
