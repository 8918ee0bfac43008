/* Allocating in a stream's order, from a pool. */
#pragma once

#include "memory.h"

typedef struct CUmemPoolHandle_st *cudaMemPool_t;

enum cudaMemPoolAttr {
    cudaMemPoolReuseFollowEventDependencies = 1,
    cudaMemPoolReuseAllowOpportunistic,
    cudaMemPoolReuseAllowInternalDependencies,
    cudaMemPoolAttrReleaseThreshold,
    cudaMemPoolAttrReservedMemCurrent,
    cudaMemPoolAttrReservedMemHigh,
    cudaMemPoolAttrUsedMemCurrent,
    cudaMemPoolAttrUsedMemHigh
};
enum cudaMemAllocationType { cudaMemAllocationTypeInvalid, cudaMemAllocationTypePinned };
enum cudaMemAllocationHandleType { cudaMemHandleTypeNone, cudaMemHandleTypePosixFileDescriptor };
struct cudaMemPoolProps {
    enum cudaMemAllocationType allocType;
    enum cudaMemAllocationHandleType handleTypes;
    struct cudaMemLocation location;
    void *win32SecurityAttributes;
    size_t maxSize;
};

CUEMU_C cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream);
CUEMU_C cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t bytes, cudaMemPool_t pool,
                                            cudaStream_t stream);
CUEMU_C cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream);
CUEMU_C cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device);
CUEMU_C cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device);
CUEMU_C cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool);
CUEMU_C cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool,
                                      const struct cudaMemPoolProps *properties);
CUEMU_C cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool);
CUEMU_C cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
                                            void *value);
CUEMU_C cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
                                            void *value);
CUEMU_C cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes);

#ifdef __cplusplus
template <class T> cudaError_t cudaMallocAsync(T **pointer, size_t bytes, cudaStream_t stream) {
    return cudaMallocAsync((void **)pointer, bytes, stream);
}
template <class T>
cudaError_t cudaMallocAsync(T **pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
    return cudaMallocFromPoolAsync((void **)pointer, bytes, pool, stream);
}
template <class T>
cudaError_t cudaMallocFromPoolAsync(T **pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
    return cudaMallocFromPoolAsync((void **)pointer, bytes, pool, stream);
}
#endif
