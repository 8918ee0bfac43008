/* Device and pinned memory. Both are host memory; the tables let bad calls fail as CUDA's do. */
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <unistd.h>

#include "runtime.h"

using namespace cuemu;

namespace {

class Heap {
public:
    cudaError_t allocate(void **pointer, size_t bytes, size_t capacity) {
        if (cudaError_t error = device_state()) return error;
        if (!pointer) return fail(cudaErrorInvalidValue);
        *pointer = nullptr;
        if (bytes == 0) return cudaSuccess;
        std::lock_guard<std::mutex> hold(lock);
        if (bytes > capacity - used || posix_memalign(pointer, 256, bytes) != 0)
            return fail(cudaErrorMemoryAllocation);
        sizes[address(*pointer)] = bytes;
        used += bytes;
        return cudaSuccess;
    }

    cudaError_t release(void *pointer) {
        if (cudaError_t error = device_state()) return error;
        if (!pointer) return cudaSuccess;
        std::lock_guard<std::mutex> hold(lock);
        auto found = sizes.find(address(pointer));
        if (found == sizes.end()) return fail(cudaErrorInvalidValue);
        used -= found->second;
        sizes.erase(found);
        free(pointer);
        return cudaSuccess;
    }

    /* Bytes from `pointer` to the end of its allocation, or 0 when it is in none. */
    size_t room(const void *pointer) {
        std::lock_guard<std::mutex> hold(lock);
        auto after = sizes.upper_bound(address(pointer));
        if (after == sizes.begin()) return 0;
        auto [start, bytes] = *--after;
        size_t offset = address(pointer) - start;
        return offset < bytes ? bytes - offset : 0;
    }

    size_t bytes_used() {
        std::lock_guard<std::mutex> hold(lock);
        return used;
    }

private:
    static uintptr_t address(const void *pointer) { return reinterpret_cast<uintptr_t>(pointer); }

    std::mutex lock;
    std::map<uintptr_t, size_t> sizes;
    size_t used = 0;
};

/* Never destroyed, as a program's own static destructors may still call cudaFree. */
Heap &device_heap() {
    static Heap *heap = new Heap;
    return *heap;
}

Heap &pinned_heap() {
    static Heap *heap = new Heap;
    return *heap;
}

bool can_copy(const void *pointer, size_t bytes, bool must_be_device) {
    size_t room = device_heap().room(pointer);
    return room ? bytes <= room : pointer && !must_be_device;
}

} // namespace

size_t cuemu::total_memory() {
    static const size_t total = [] {
        unsigned long long bytes;
        if (setting("CUEMU_MEMORY", &bytes)) return (size_t)bytes;
        return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE) / 2;
    }();
    return total;
}

cudaError_t cudaMalloc(void **pointer, size_t bytes) {
    return device_heap().allocate(pointer, bytes, total_memory());
}

cudaError_t cudaMallocHost(void **pointer, size_t bytes) {
    return pinned_heap().allocate(pointer, bytes, SIZE_MAX / 2);
}

cudaError_t cudaFree(void *pointer) { return device_heap().release(pointer); }
cudaError_t cudaFreeHost(void *pointer) { return pinned_heap().release(pointer); }

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    if (free_bytes) *free_bytes = total_memory() - device_heap().bytes_used();
    if (total_bytes) *total_bytes = total_memory();
    return device_state();
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
    if (cudaError_t error = device_state()) return error;
    if ((unsigned)kind > cudaMemcpyDefault) return fail(cudaErrorInvalidMemcpyDirection);
    if (bytes == 0) return cudaSuccess;
    bool both = kind == cudaMemcpyDeviceToDevice;
    if (!can_copy(to, bytes, both || kind == cudaMemcpyHostToDevice) ||
        !can_copy(from, bytes, both || kind == cudaMemcpyDeviceToHost))
        return fail(cudaErrorInvalidValue);
    memmove(to, from, bytes);
    return cudaSuccess;
}

cudaError_t cudaMemset(void *to, int byte, size_t bytes) {
    if (cudaError_t error = device_state()) return error;
    if (bytes == 0) return cudaSuccess;
    if (!can_copy(to, bytes, pinned_heap().room(to) < bytes)) return fail(cudaErrorInvalidValue);
    memset(to, byte, bytes);
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    if (!is_stream(stream)) return fail(cudaErrorInvalidResourceHandle);
    return cudaMemcpy(to, from, bytes, kind);
}

cudaError_t cudaMemsetAsync(void *to, int byte, size_t bytes, cudaStream_t stream) {
    if (!is_stream(stream)) return fail(cudaErrorInvalidResourceHandle);
    return cudaMemset(to, byte, bytes);
}
