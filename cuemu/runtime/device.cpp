/* The one emulated device. What it does not have reads as zero, unless programs divide by it. */
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "allocations.h"
#include "capturer.h"

using namespace cuemu;

namespace {

constexpr size_t MAX_BLOCKS = 32;

template <size_t N> void set(int (&limits)[N], const int (&values)[N]) {
    std::copy_n(values, N, limits);
}

void set_texture_limits(cudaDeviceProp &card) {
    card.maxTexture1D = 1 << 17, card.maxTexture1DLinear = 1 << 28;
    card.maxTexture1DMipmap = card.maxTextureCubemap = 1 << 15;
    card.maxSurface1D = card.maxSurfaceCubemap = 1 << 15;
    for (auto *limits : {&card.maxTexture2D, &card.maxSurface2D}) set(*limits, {1 << 17, 1 << 16});
    for (auto *limits : {&card.maxTexture3D, &card.maxSurface3D})
        set(*limits, {1 << 14, 1 << 14, 1 << 14});
    for (auto *limits : {&card.maxTexture2DMipmap, &card.maxTexture2DGather})
        set(*limits, {1 << 15, 1 << 15});
    for (auto *limits : {&card.maxTexture1DLayered, &card.maxSurface1DLayered})
        set(*limits, {1 << 15, 2048});
    for (auto *limits : {&card.maxTexture2DLayered, &card.maxSurface2DLayered})
        set(*limits, {1 << 15, 1 << 15, 2048});
    for (auto *limits : {&card.maxTextureCubemapLayered, &card.maxSurfaceCubemapLayered})
        set(*limits, {1 << 15, 2046});
    set(card.maxTexture3DAlt, {1 << 13, 1 << 13, 1 << 15});
    set(card.maxTexture2DLinear, {1 << 17, 65000, 2097120});
}

} // namespace

cudaError_t cudaGetDeviceCount(int *count) { return give(count, 1); }
cudaError_t cudaGetDevice(int *device) { return give(device, 0); }
cudaError_t cudaDriverGetVersion(int *version) { return give(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int *version) { return give(version, CUDART_VERSION); }

cudaError_t cudaDeviceSynchronize() {
    if (cudaError_t error = refuse_during_capture(Capturer::WAIT_FOR_DEVICE)) return error;
    return wait_for_device();
}

cudaError_t cudaDeviceReset() {
    wait_for_device();
    release_allocations();
    clear_errors();
    return cudaSuccess;
}

/* They are only remembered: the emulator's own limits are above them. */
static size_t limits[] = {1 << 10, 1 << 20, 1 << 23, 2, 2048, 64, 0};

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    if (cudaError_t error = require((unsigned)limit < std::size(limits))) return error;
    if (limit != cudaLimitPersistingL2CacheSize) limits[limit] = value;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
    if (cudaError_t error = require((unsigned)limit < std::size(limits))) return error;
    return give(value, limits[limit]);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void * /*kernel*/,
                                                          int threads, size_t shared_bytes) {
    if (cudaError_t error = require(threads > 0)) return error;
    size_t by_threads =
        threads > (int)MAX_THREADS ? 0 : 2 * MAX_THREADS / 32 / ((threads + 31) / 32);
    return give(blocks, (int)std::min({by_threads, MAX_BLOCKS,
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
    card.multiProcessorCount = observer ? observer->multiprocessors() : MULTIPROCESSORS;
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
    card.reservedSharedMemPerBlock = 1024;
    card.clockRate = 1000000; /* in kHz, as clock64 counts nanoseconds */
    card.cooperativeLaunch = card.unifiedAddressing = card.managedMemory = card.canMapHostMemory =
        1;
    card.concurrentManagedAccess = card.deviceOverlap = card.concurrentKernels = 1;
    card.asyncEngineCount = card.hostRegisterSupported = card.canUseHostPointerForRegisteredMem = 1;
    card.maxBlocksPerMultiProcessor = MAX_BLOCKS;
    card.memPitch = MAX_GRID_X;
    card.textureAlignment = card.surfaceAlignment = PITCH_BYTES;
    card.texturePitchAlignment = 32;
    card.streamPrioritiesSupported = card.memoryPoolsSupported =
        card.hostRegisterReadOnlySupported = 1;
    card.globalL1CacheSupported = card.localL1CacheSupported = 1;
    card.singleToDoublePrecisionPerfRatio = 2;
    card.memoryClockRate = 1000000, card.memoryBusWidth = 64, card.l2CacheSize = 1 << 20;
    card.deviceNumaId = card.hostNumaId = -1;
    set_texture_limits(card);
    *properties = card;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
    cudaDeviceProp card{};
    if (cudaError_t error = cudaGetDeviceProperties(&card, device)) return error;
#define CASE(name, number, property)                                                               \
    case cudaDevAttr##name:                                                                        \
        return give(value, (int)card.property);
#define OTHER_CASE(name, number, constant)                                                         \
    if (attribute == cudaDevAttr##name) return give(value, constant);
    CUEMU_OTHER_ATTRIBUTES(OTHER_CASE)
    switch ((int)attribute) { CUEMU_ATTRIBUTES(CASE) }
    return fail(cudaErrorInvalidValue);
}
