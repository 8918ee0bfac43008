/* The commonly taught parts of CUB. They keep its contracts, by the plainest means. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "cuemu/block.cuh"
#include "cuemu/device.cuh"
#include "cuemu/warp.cuh"

#define CUB_VERSION 300001
#define CubDebug(call) cub::Debug((cudaError_t)(call), __FILE__, __LINE__)
#define CubDebugExit(call)                                                                         \
    if (CubDebug(call)) exit(1)

namespace cub {

inline cudaError_t Debug(cudaError_t error, const char *file, int line) {
    if (error)
        fprintf(stderr, "CUDA error %d [%s, %d]: %s\n", error, file, line,
                cudaGetErrorString(error));
    return error;
}

struct CachingDeviceAllocator {
    template <class... Settings> explicit CachingDeviceAllocator(Settings...) {}
    cudaError_t DeviceAllocate(void **pointer, size_t bytes, cudaStream_t = nullptr) {
        return cudaMalloc(pointer, bytes);
    }
    cudaError_t DeviceFree(void *pointer) { return cudaFree(pointer); }
};

} // namespace cub
