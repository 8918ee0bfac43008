/* Every kind of device memory is host memory here. */
#include "allocations.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <unistd.h>

#include "../include/cuemu/atomics.h"
#include "capturer.h"
#include "separation.h"
#include "work.h"

using namespace cuemu;

namespace {

constexpr size_t MOST_POISONED = 1 << 30;
/* The host gets a copy of its own of a variable up to this size. */
constexpr size_t MOST_DOUBLED = 1 << 16;

struct Table {
    std::mutex lock;
    std::map<const char *, Allocation> by_start;
    size_t used = 0; /* of the card's memory */
};

/* Never destroyed, as a program's own static destructors may still call cudaFree. */
Table &table() {
    static Table *only = new Table;
    return *only;
}

size_t cost_of(size_t bytes, Space space) { return is_on_card(space) ? bytes : 0; }

size_t saturated_product(size_t a, size_t b) {
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

char *with_canaries(size_t bytes) {
    char *start = map_with_margins(bytes);
    if (!start) return nullptr;
    memset(start - WATCHED_BYTES, CANARY, WATCHED_BYTES);
    memset(start + bytes, CANARY, WATCHED_BYTES);
    return start;
}

void enter(void *memory, size_t bytes, Space space, char *other_copy = nullptr) {
    Allocation allocation = {static_cast<char *>(memory), bytes, space, false, other_copy};
    if (!observer && space == Space::device) close_new_allocation(allocation);
    std::lock_guard<std::mutex> hold(table().lock);
    table().by_start[allocation.start] = allocation;
    table().used += cost_of(bytes, space);
}

std::optional<Allocation> last_starting_by(const void *pointer) {
    std::lock_guard<std::mutex> hold(table().lock);
    auto after = table().by_start.upper_bound(static_cast<const char *>(pointer));
    if (after == table().by_start.begin()) return std::nullopt;
    return (--after)->second;
}

cudaError_t allocate(void **pointer, size_t bytes, Space space) {
    if (cudaError_t error = require(pointer)) return error;
    *pointer = nullptr;
    if (bytes == 0) return cudaSuccess;
    size_t free_bytes = 0;
    cudaMemGetInfo(&free_bytes, nullptr);
    /* The checker explains its own limit, unless the size is one that no card has either. */
    if (bytes > SIZE_MAX >> 26 || (!observer && cost_of(bytes, space) > free_bytes))
        return fail(cudaErrorMemoryAllocation);
    void *start = observer ? observer->allocate(bytes, space, nullptr) : with_canaries(bytes);
    if (!start) return fail(cudaErrorMemoryAllocation);
    /* Managed memory stays as zeros, which programs get away with counting on. */
    bool is_filled = observer && space == Space::device && observer->fill((char *)start, bytes);
    if (!is_filled && space != Space::managed && bytes <= MOST_POISONED) memset(start, 0xFF, bytes);
    enter(*pointer = start, bytes, space);
    return cudaSuccess;
}

void discard(const Allocation &allocation) {
    {
        std::lock_guard<std::mutex> hold(table().lock);
        if (!table().by_start.erase(allocation.start)) return;
        table().used -= cost_of(allocation.bytes, allocation.space);
    }
    if (observer) observer->release(allocation.start);
    else if (allocation.has_margins()) unmap(allocation);
}

/* Without a stream, the host first waits for all work, any of which may be using the memory. */
cudaError_t release(const char *call, void *pointer, Space space,
                    std::optional<cudaStream_t> stream = {}) {
    if (!pointer) return sticky_error();
    if (cudaError_t error = stream ? require_stream(*stream) : wait_for_device()) return error;
    std::optional<Allocation> found = allocation_at(pointer);
    if (!found ||
        (found->space != space && (found->space != Space::managed || space != Space::device)))
        return refuse_pointer(call, "the pointer", pointer, 0,
                              space == Space::device ? Misuse::not_device : Misuse::not_pinned,
                              space == Space::registered && !found
                                  ? cudaErrorHostMemoryNotRegistered
                                  : cudaErrorInvalidValue);
    if (found->start != pointer)
        return refuse_pointer(call, "the pointer", pointer, 0, Misuse::not_start);
    /* Another stream's work may still be queued, and the memory must outlast it. */
    if (stream) catch_up();
    return issue({Work::Kind::other, call}, stream.value_or(nullptr),
                 stream ? Pace::at_once : Pace::host_waits, [=] { discard(*found); });
}

} // namespace

std::optional<Allocation> cuemu::allocation_at(const void *pointer) {
    std::optional<Allocation> found = last_starting_by(pointer);
    return found && found->holds(pointer) ? found : std::nullopt;
}

std::optional<Allocation> cuemu::allocation_around(const void *pointer) {
    const char *at = static_cast<const char *>(pointer);
    if (std::optional<Allocation> found = allocation_at(at)) return found;
    std::optional<Allocation> near = last_starting_by(at + WATCHED_BYTES);
    return near && near->has_margins() && near->holds(at - WATCHED_BYTES) ? near : std::nullopt;
}

std::vector<Allocation> cuemu::all_allocations() {
    std::lock_guard<std::mutex> hold(table().lock);
    std::vector<Allocation> all;
    for (const auto &[start, allocation] : table().by_start) all.push_back(allocation);
    return all;
}

cudaMemoryType cuemu::memory_type(const void *pointer) {
    std::optional<Allocation> found = allocation_at(pointer);
    if (!found) return cudaMemoryTypeUnregistered;
    if (found->is_device_only()) return cudaMemoryTypeDevice;
    return found->space == Space::managed || found->space == Space::managed_variable
               ? cudaMemoryTypeManaged
               : cudaMemoryTypeHost;
}

/* For an address that an atomic has been given. */
bool cuemu::is_shared(const void *address) { return !allocation_at(address); }

cudaError_t cuemu::refuse_pointer(const char *call, const char *role, const void *pointer,
                                  size_t bytes, Misuse misuse, cudaError_t error) {
    if (observer) observer->misused(call, role, pointer, bytes, misuse);
    return fail(error);
}

void cuemu::release_allocations() {
    for (const Allocation &allocation : all_allocations())
        if (!is_declared(allocation.space)) discard(allocation);
}

size_t cuemu::total_memory() {
    static const size_t total = [] {
        unsigned long long bytes;
        if (setting("CUEMU_MEMORY", &bytes)) return (size_t)bytes;
        return observer ? observer->memory_limit()
                        : (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE) / 2;
    }();
    return total;
}

/* The checker has nothing to watch in a const variable, and the host may read one. */
void Symbol::enlist(void *address, size_t bytes, const char *name, Space space, bool is_const) {
    if (observer && !is_const) observer->adopt(address, bytes, space, name);
    bool is_doubled =
        !observer && !is_const && space != Space::managed_variable && bytes <= MOST_DOUBLED;
    enter(address, bytes, space,
          is_doubled ? static_cast<char *>(memcpy(new char[bytes], address, bytes)) : nullptr);
}

cudaError_t cudaMalloc(void **pointer, size_t bytes) {
    if (cudaError_t error = refuse_during_capture(Capturer::ALLOCATE)) return error;
    return allocate(pointer, bytes, Space::device);
}
cudaError_t cudaMallocHost(void **pointer, size_t bytes) {
    return allocate(pointer, bytes, Space::pinned);
}
cudaError_t cudaMallocManaged(void **pointer, size_t bytes, unsigned flags) {
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
        return fail(cudaErrorInvalidValue);
    return allocate(pointer, bytes, Space::managed);
}
cudaError_t cuemu::free_in_stream(void *pointer, cudaStream_t stream) {
    return release("cudaFreeAsync", pointer, Space::device, stream);
}
cudaError_t cuemu::allocate_for_stream(void **pointer, size_t bytes) {
    return allocate(pointer, bytes, Space::device);
}
cudaError_t cudaFree(void *pointer) { return release("cudaFree", pointer, Space::device); }
cudaError_t cudaFreeHost(void *pointer) { return release("cudaFreeHost", pointer, Space::pinned); }
cudaError_t cudaHostUnregister(void *pointer) {
    if (!pointer) return fail(cudaErrorInvalidValue);
    return release("cudaHostUnregister", pointer, Space::registered);
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
    if (!pitch) return fail(cudaErrorInvalidValue);
    *pitch =
        (std::min(width, SIZE_MAX - PITCH_BYTES) + PITCH_BYTES - 1) / PITCH_BYTES * PITCH_BYTES;
    return cudaMalloc(pointer, saturated_product(*pitch, height));
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *memory, cudaExtent extent) {
    if (!memory) return fail(cudaErrorInvalidValue);
    *memory = {nullptr, 0, extent.width, extent.height};
    return cudaMallocPitch(&memory->ptr, &memory->pitch, extent.width,
                           saturated_product(extent.height, extent.depth));
}

cudaError_t cudaHostRegister(void *pointer, size_t bytes, unsigned flags) {
    if (cudaError_t error = require(pointer && bytes && flags < 2 * cudaHostRegisterReadOnly))
        return error;
    std::optional<Allocation> last = last_starting_by(static_cast<char *>(pointer) + bytes - 1);
    if (last && last->holds(pointer))
        return fail(last->space == Space::registered ? cudaErrorHostMemoryAlreadyRegistered
                                                     : cudaErrorInvalidValue);
    if (observer) observer->adopt(pointer, bytes, Space::registered, nullptr);
    enter(pointer, bytes, Space::registered);
    return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **d_pointer, void *pointer, unsigned flags) {
    if (cudaError_t error = require(flags == 0)) return error;
    std::optional<Allocation> found = allocation_at(pointer);
    if (!d_pointer || !found || found->is_device_only())
        return refuse_pointer("cudaHostGetDevicePointer", "the pointer", pointer, 0,
                              Misuse::not_pinned);
    *d_pointer = pointer;
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer) {
    if (!attributes) return fail(cudaErrorInvalidValue);
    cudaMemoryType type = memory_type(pointer);
    void *same = const_cast<void *>(pointer);
    if (type == cudaMemoryTypeUnregistered) *attributes = {type, -2, nullptr, same};
    else *attributes = {type, 0, same, type == cudaMemoryTypeDevice ? nullptr : same};
    return cudaSuccess;
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
    size_t bytes;
    if (cudaError_t error = cudaGetSymbolSize(&bytes, symbol)) return error;
    if (!pointer) return fail(cudaErrorInvalidValue);
    std::lock_guard<std::mutex> hold(table().lock);
    table().by_start[static_cast<const char *>(symbol)].has_address = true;
    *pointer = const_cast<void *>(symbol);
    return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol) {
    if (cudaError_t error = sticky_error()) return error;
    std::optional<Allocation> found = allocation_at(symbol);
    if (!found || found->start != symbol ||
        !(found->is_variable() || found->space == Space::managed_variable))
        return refuse_pointer("a call on a symbol", "the symbol", symbol, 0, Misuse::not_symbol,
                              cudaErrorInvalidSymbol);
    if (!bytes) return fail(cudaErrorInvalidValue);
    *bytes = found->bytes;
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    std::lock_guard<std::mutex> hold(table().lock);
    if (free_bytes) *free_bytes = total_memory() - std::min(table().used, total_memory());
    if (total_bytes) *total_bytes = total_memory();
    return sticky_error();
}
