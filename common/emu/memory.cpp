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

/* A kernel that runs off an array lands in a margin, not in the C library's bookkeeping. The bytes
 * nearest the array are watched; read as floats, they are huge. */
constexpr size_t WATCHED = 1024, LEAST_MARGIN = 1 << 16, MOST_POISONED = 1 << 30;
constexpr int CANARY = 0x7F;

size_t margin_for(size_t bytes) { return (LEAST_MARGIN + bytes / 4) / 256 * 256; }

bool is_untouched(const char *watched) {
    return watched[0] == CANARY && memcmp(watched, watched + 1, WATCHED - 1) == 0;
}

class Heap {
public:
    cudaError_t allocate(void **pointer, size_t bytes, size_t capacity) {
        if (cudaError_t error = device_state()) return error;
        if (!pointer) return fail(cudaErrorInvalidValue);
        *pointer = nullptr;
        if (bytes == 0) return cudaSuccess;
        std::lock_guard<std::mutex> hold(lock);
        void *block;
        if (bytes > capacity - used ||
            posix_memalign(&block, 256, LEAST_MARGIN + bytes + margin_for(bytes)) != 0)
            return fail(cudaErrorMemoryAllocation);
        char *start = static_cast<char *>(block) + LEAST_MARGIN;
        memset(start - WATCHED, CANARY, WATCHED);
        memset(start + bytes, CANARY, WATCHED);
        if (bytes <= MOST_POISONED) memset(start, 0xFF, bytes);
        *pointer = start;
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
        free(static_cast<char *>(pointer) - LEAST_MARGIN);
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

    bool find_overrun(Overrun *overrun) {
        std::lock_guard<std::mutex> hold(lock);
        for (auto [start, bytes] : sizes) {
            *overrun = {bytes, !is_untouched(start + bytes)};
            if (overrun->past_end || !is_untouched(start - WATCHED)) return true;
        }
        return false;
    }

    size_t bytes_used() {
        std::lock_guard<std::mutex> hold(lock);
        return used;
    }

private:
    static const char *address(const void *pointer) { return static_cast<const char *>(pointer); }

    std::mutex lock;
    std::map<const char *, size_t> sizes;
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

bool cuemu::find_overrun(Overrun *overrun) { return device_heap().find_overrun(overrun); }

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
