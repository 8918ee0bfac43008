/* Every kind of device memory is host memory here. */
#include "allocations.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <unistd.h>

using namespace cuemu;

namespace {

/* A kernel that runs off an array lands in a margin, not in the C library's bookkeeping. The bytes
 * nearest the array are watched; read as floats, they are huge. */
constexpr size_t WATCHED = 1024, MARGIN = 1 << 16, MOST_POISONED = 1 << 30;
constexpr int CANARY = 0x7F;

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

/* Whether the emulator allocated it, between margins. */
bool is_ours(Space space) { return is_on_card(space) || space == Space::pinned; }
size_t cost_of(size_t bytes, Space space) { return is_on_card(space) ? bytes : 0; }

size_t saturated_product(size_t a, size_t b) {
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

bool is_untouched(const char *watched) {
    return watched[0] == CANARY && memcmp(watched, watched + 1, WATCHED - 1) == 0;
}

char *with_margins(size_t bytes) {
    void *block;
    if (posix_memalign(&block, 256, 2 * MARGIN + bytes + bytes / 4) != 0) return nullptr;
    char *start = static_cast<char *>(block) + MARGIN;
    memset(start - WATCHED, CANARY, WATCHED);
    memset(start + bytes, CANARY, WATCHED);
    return start;
}

void enter(void *memory, size_t bytes, Space space) {
    std::lock_guard<std::mutex> hold(table().lock);
    table().by_start[static_cast<char *>(memory)] = {static_cast<char *>(memory), bytes, space,
                                                     false};
    table().used += cost_of(bytes, space);
}

cudaError_t allocate(void **pointer, size_t bytes, Space space) {
    if (cudaError_t error = sticky_error()) return error;
    if (!pointer) return fail(cudaErrorInvalidValue);
    *pointer = nullptr;
    if (bytes == 0) return cudaSuccess;
    size_t free_bytes = 0;
    cudaMemGetInfo(&free_bytes, nullptr);
    /* The checker explains its own limit, unless the size is one that no card has either. */
    if (bytes > SIZE_MAX >> 26 || (!observer && cost_of(bytes, space) > free_bytes))
        return fail(cudaErrorMemoryAllocation);
    void *start = observer ? observer->allocate(bytes, space, nullptr) : with_margins(bytes);
    if (!start) return fail(cudaErrorMemoryAllocation);
    /* Programs get away with counting on managed memory to start as zeros. */
    if (space == Space::managed) memset(start, 0, bytes);
    else if (bytes <= MOST_POISONED) memset(start, 0xFF, bytes);
    enter(*pointer = start, bytes, space);
    return cudaSuccess;
}

void discard(const Allocation &allocation) {
    if (observer) observer->release(allocation.start);
    else if (is_ours(allocation.space)) free(allocation.start - MARGIN);
    std::lock_guard<std::mutex> hold(table().lock);
    table().used -= cost_of(allocation.bytes, allocation.space);
    table().by_start.erase(allocation.start);
}

cudaError_t release(const char *call, void *pointer, Space space) {
    if (cudaError_t error = wait_for_device()) return error;
    if (!pointer) return cudaSuccess;
    std::optional<Allocation> found = allocation_at(pointer);
    if (!found ||
        (found->space != space && (found->space != Space::managed || space != Space::device)))
        return refuse_pointer(call, "the pointer", pointer, 0,
                              space == Space::device ? Misuse::not_device : Misuse::not_pinned);
    if (found->start != pointer)
        return refuse_pointer(call, "the pointer", pointer, 0, Misuse::not_start);
    discard(*found);
    return cudaSuccess;
}

} // namespace

std::optional<Allocation> cuemu::allocation_at(const void *pointer) {
    std::lock_guard<std::mutex> hold(table().lock);
    auto after = table().by_start.upper_bound(static_cast<const char *>(pointer));
    if (after == table().by_start.begin()) return std::nullopt;
    const Allocation &found = (--after)->second;
    return pointer < found.start + found.bytes ? std::optional(found) : std::nullopt;
}

cudaError_t cuemu::refuse_pointer(const char *call, const char *role, const void *pointer,
                                  size_t bytes, Misuse misuse, cudaError_t error) {
    if (observer) observer->misused(call, role, pointer, bytes, misuse);
    return fail(error);
}

bool cuemu::find_overrun(Overrun *overrun) {
    std::lock_guard<std::mutex> hold(table().lock);
    for (const auto &[start, allocation] : table().by_start) {
        if (!is_ours(allocation.space)) continue;
        *overrun = {allocation.bytes, !is_untouched(start + allocation.bytes)};
        if (overrun->past_end || !is_untouched(start - WATCHED)) return true;
    }
    return false;
}

void cuemu::release_allocations() {
    for (const auto &[start, allocation] : std::map(table().by_start))
        if (is_ours(allocation.space) || allocation.space == Space::registered) discard(allocation);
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
    enter(address, bytes, space);
}

cudaError_t cudaMalloc(void **pointer, size_t bytes) {
    return allocate(pointer, bytes, Space::device);
}
cudaError_t cudaMallocHost(void **pointer, size_t bytes) {
    return allocate(pointer, bytes, Space::pinned);
}
cudaError_t cudaMallocManaged(void **pointer, size_t bytes, unsigned /*flags*/) {
    return allocate(pointer, bytes, Space::managed);
}
cudaError_t cudaFree(void *pointer) { return release("cudaFree", pointer, Space::device); }
cudaError_t cudaFreeHost(void *pointer) { return release("cudaFreeHost", pointer, Space::pinned); }
cudaError_t cudaHostUnregister(void *pointer) {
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

cudaError_t cudaHostRegister(void *pointer, size_t bytes, unsigned /*flags*/) {
    if (!pointer || bytes == 0 || allocation_at(pointer)) return fail(cudaErrorInvalidValue);
    if (observer) observer->adopt(pointer, bytes, Space::registered, nullptr);
    enter(pointer, bytes, Space::registered);
    return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **d_pointer, void *pointer, unsigned /*flags*/) {
    std::optional<Allocation> found = allocation_at(pointer);
    if (!d_pointer || !found || found->is_device_only())
        return refuse_pointer("cudaHostGetDevicePointer", "the pointer", pointer, 0,
                              Misuse::not_pinned);
    *d_pointer = pointer;
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer) {
    if (!attributes) return fail(cudaErrorInvalidValue);
    std::optional<Allocation> found = allocation_at(pointer);
    void *same = const_cast<void *>(pointer);
    bool is_managed =
        found && (found->space == Space::managed || found->space == Space::managed_variable);
    if (!found) *attributes = {cudaMemoryTypeUnregistered, -2, nullptr, same};
    else if (found->is_device_only()) *attributes = {cudaMemoryTypeDevice, 0, same, nullptr};
    else *attributes = {is_managed ? cudaMemoryTypeManaged : cudaMemoryTypeHost, 0, same, same};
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
