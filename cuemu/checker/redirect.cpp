/* include/cuemu/redirect.h sends a program's calls of the C library here. */
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <new>

#include "../runtime/format.h"
#include "accesses.h"
#include "findings.h"
#include "host.h"

namespace cuemu {
namespace {

/* What the program itself has taken with malloc and new. */
struct HostBlocks {
    std::mutex lock;
    std::map<uintptr_t, size_t> sizes;
};

HostBlocks &host_blocks() {
    static HostBlocks *only = new HostBlocks;
    return *only;
}

/* With 0 bytes, the block is forgotten. */
void *remembered(void *block, size_t bytes) {
    std::lock_guard<std::mutex> hold(host_blocks().lock);
    std::map<uintptr_t, size_t> &sizes = host_blocks().sizes;
    sizes.erase(sizes.lower_bound((uintptr_t)block),
                sizes.upper_bound((uintptr_t)block + (block ? bytes : 0)));
    if (block && bytes) sizes[(uintptr_t)block] = bytes;
    return block;
}

void *allocate_in_kernel(size_t bytes) {
    Region *region = add_region(nullptr, bytes ? bytes : 1, Space::heap, nullptr);
    if (region) region->made_at = users_site();
    return region ? region->at(0) : nullptr;
}

/* False if it is the host's memory. Only a kernel may free the other kind, and only its own. */
bool release_device_memory(void *pointer) {
    Region *region = pointer ? locate((uintptr_t)pointer).region : nullptr;
    if (!region || !region->margin) return false;
    if (region->space != Space::heap || region->freed_at || !is_in_kernel()) {
        report_misuse("free or delete", "the pointer", pointer, 0, Misuse::not_host);
    } else {
        region->freed_at = users_site();
        remove_region(*region);
    }
    return true;
}

} // namespace

bool is_from_malloc(const void *pointer) {
    std::lock_guard<std::mutex> hold(host_blocks().lock);
    return host_blocks().sizes.count((uintptr_t)pointer) != 0;
}

bool host_side_fits(const char *call, const char *role, const void *pointer, size_t bytes) {
    std::unique_lock<std::mutex> hold(host_blocks().lock);
    auto after = host_blocks().sizes.upper_bound((uintptr_t)pointer);
    if (!modes.sanitize || after == host_blocks().sizes.begin()) return true;
    auto [start, size] = *--after;
    hold.unlock();
    size_t offset = (uintptr_t)pointer - start;
    if (offset >= size || bytes <= size - offset) return true;
    a_call_failed = true;
    add_finding({Cause::out_of_bounds,
                 formatted("%s of %s does not hold all that is asked for", role, call),
                 formatted("%zu bytes, from byte %zu of a host allocation of %zu bytes", bytes,
                           offset, size),
                 "Give the host's array the same size as the copy, in bytes.",
                 {mention_here(call, users_site())}});
    return false;
}

} // namespace cuemu

using namespace cuemu;

extern "C" void *cuemu_memmove(void *to, const void *from, size_t bytes) {
    check_range(from, bytes, false, __builtin_frame_address(0));
    check_range(to, bytes, true, __builtin_frame_address(0));
    return memmove(to, from, bytes);
}
extern "C" void *cuemu_memcpy(void *to, const void *from, size_t bytes)
    __attribute__((alias("cuemu_memmove")));

extern "C" void *cuemu_memset(void *to, int byte, size_t bytes) {
    check_range(to, bytes, true, __builtin_frame_address(0));
    return memset(to, byte, bytes);
}

extern "C" int cuemu_memcmp(const void *a, const void *b, size_t bytes) {
    for (const void *side : {a, b}) check_range(side, bytes, false, __builtin_frame_address(0));
    return memcmp(a, b, bytes);
}

extern "C" size_t cuemu_fread(void *to, size_t size, size_t count, FILE *file) {
    check_range(to, size * count, true, __builtin_frame_address(0));
    return fread(to, size, count, file);
}

extern "C" size_t cuemu_fwrite(const void *from, size_t size, size_t count, FILE *file) {
    check_range(from, size * count, false, __builtin_frame_address(0));
    return fwrite(from, size, count, file);
}

extern "C" void *cuemu_malloc(size_t bytes) {
    return is_in_kernel() ? allocate_in_kernel(bytes) : remembered(malloc(bytes), bytes);
}

extern "C" void *cuemu_new(size_t bytes) {
    return is_in_kernel() ? allocate_in_kernel(bytes) : remembered(operator new(bytes), bytes);
}

extern "C" void *cuemu_calloc(size_t count, size_t size) {
    return remembered(calloc(count, size), count * size);
}

extern "C" void *cuemu_realloc(void *block, size_t bytes) {
    return remembered(realloc(remembered(block, 0), bytes), bytes);
}

extern "C" void cuemu_free(void *pointer) {
    if (!release_device_memory(pointer)) free(remembered(pointer, 0));
}

extern "C" void cuemu_delete(void *pointer) {
    if (!release_device_memory(pointer)) operator delete(remembered(pointer, 0));
}
