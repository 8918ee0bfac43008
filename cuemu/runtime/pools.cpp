/* A pool here keeps nothing back: it reserves just what is in use, and counts that. */
#include "../include/cuemu/pools.h"

#include <algorithm>
#include <cstring>
#include <memory>

#include "allocations.h"
#include "capturer.h"
#include "handles.h"

using namespace cuemu;

struct CUmemPoolHandle_st {
    size_t most_bytes = 0; /* 0 for no limit */
    uint64_t attributes[cudaMemPoolAttrUsedMemHigh + 1] = {0, 1, 1, 1};
    std::map<void *, size_t> given = {};

    /* cudaFree and cudaDeviceReset also take a pool's memory away. */
    size_t recount() {
        size_t used = 0;
        for (auto entry = given.begin(); entry != given.end();) {
            std::optional<Allocation> found = allocation_at(entry->first);
            if (found && found->start == entry->first && found->bytes == entry->second)
                used += entry++->second;
            else entry = given.erase(entry);
        }
        for (int current : {cudaMemPoolAttrReservedMemCurrent, cudaMemPoolAttrUsedMemCurrent})
            attributes[current + 1] = std::max(attributes[current + 1], attributes[current] = used);
        return used;
    }
};

namespace {

using Pools = Handles<CUmemPoolHandle_st>;

std::mutex lock;
cudaMemPool_t chosen_pool;

cudaMemPool_t default_pool() {
    static cudaMemPool_t only = Pools::all().add({});
    return only;
}

cudaMemPool_t current_pool() { return chosen_pool ? chosen_pool : default_pool(); }

cudaError_t require_attribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, const void *value) {
    return require(Pools::all().has(pool) && value && attribute >= 1 &&
                   attribute <= cudaMemPoolAttrUsedMemHigh);
}

} // namespace

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream) {
    return cudaMallocFromPoolAsync(pointer, bytes, current_pool(), stream);
}

/* A graph's allocation has one address for all its launches, so it is made at once. */
cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
    if (cudaError_t error = require_stream(stream)) return error;
    if (cudaError_t error = require(Pools::all().has(pool))) return error;
    std::lock_guard<std::mutex> hold(lock);
    if (pool->most_bytes && bytes > pool->most_bytes - pool->recount())
        return fail(cudaErrorMemoryAllocation);
    if (cudaError_t error = allocate_for_stream(pointer, bytes)) return error;
    if (is_captured(stream)) return capturer->add(stream, cudaGraphNodeTypeMemAlloc, nullptr);
    pool->given[*pointer] = bytes;
    pool->recount();
    return cudaSuccess;
}

/* What a graph frees, it needs again for its next launch. That goes with the last copy of the node.
 */
cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
    if (!is_stream(stream) || !is_captured(stream)) return free_in_stream(pointer, stream);
    std::shared_ptr<void> memory(pointer, cudaFree);
    return capturer->add(stream, cudaGraphNodeTypeMemFree,
                         [memory](cudaStream_t) { return cudaSuccess; });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
    if (cudaError_t error = require_device(device)) return error;
    return give(pool, default_pool());
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
    if (cudaError_t error = require_device(device)) return error;
    return give(pool, current_pool());
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
    if (cudaError_t error = require(device == 0 && Pools::all().has(pool))) return error;
    chosen_pool = pool;
    return cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *properties) {
    if (!properties || properties->allocType != cudaMemAllocationTypePinned ||
        properties->location.id != 0)
        return fail(cudaErrorInvalidValue);
    if (properties->handleTypes || properties->location.type != cudaMemLocationTypeDevice)
        return fail(cudaErrorNotSupported);
    return Pools::all().create(pool, {properties->maxSize});
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
    if (cudaError_t error = require(pool != default_pool())) return error;
    if (pool == chosen_pool) chosen_pool = nullptr;
    return Pools::all().destroy(pool);
}

/* The three switches are ints, and the sizes have 64 bits. A high-water mark can only be reset. */
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
    if (cudaError_t error = require_attribute(pool, attribute, value)) return error;
    uint64_t number = attribute < cudaMemPoolAttrReleaseThreshold ? *static_cast<int *>(value)
                                                                  : *static_cast<uint64_t *>(value);
    bool is_mark =
        attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh;
    if (cudaError_t error =
            require(attribute <= cudaMemPoolAttrReleaseThreshold || (is_mark && !number)))
        return error;
    std::lock_guard<std::mutex> hold(lock);
    pool->attributes[attribute] = number;
    return cudaSuccess;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
    if (cudaError_t error = require_attribute(pool, attribute, value)) return error;
    std::lock_guard<std::mutex> hold(lock);
    pool->recount();
    return attribute < cudaMemPoolAttrReleaseThreshold
               ? give(static_cast<int *>(value), (int)pool->attributes[attribute])
               : give(static_cast<uint64_t *>(value), pool->attributes[attribute]);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*bytes*/) {
    return require(Pools::all().has(pool));
}
