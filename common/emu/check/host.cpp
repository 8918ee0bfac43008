/* What the host does to device memory: its own accesses, the runtime's calls, and the C library. */
#include <cstring>
#include <map>
#include <mutex>
#include <new>

#include "../quoting.h"
#include "accesses.h"
#include "findings.h"
#include "order.h"
#include "races.h"

namespace cuemu {
namespace {

/* A stretch that the host may use freely. Nearly all that it touches lies between the regions. */
struct Gap {
    uintptr_t start, bytes;
    unsigned version;

    bool holds(uintptr_t address) const {
        return address - start < bytes && version == regions_version;
    }
};
constexpr unsigned GAPS = 4;
__thread Gap gaps[GAPS];
__thread unsigned next_gap;

__attribute__((noinline)) void look_closer(uintptr_t address, bool is_write, const void *frame) {
    auto [region, start, end] = locate(address);
    bool is_proper =
        region && region->is_for_host_too() && !region->freed_at && region->holds(address, 1);
    if (is_proper) start = region->start, end = start + region->bytes;
    if (is_proper && order.launch_began > order.host_waited)
        return check_host_access(*region, address - start, is_write, users_site(frame));
    if (is_proper || !region) {
        gaps[next_gap++ % GAPS] = {start, end - start, regions_version};
        return;
    }
    if (!modes.sanitize) return;
    const Site *site = users_site(frame);
    const char *action = is_write ? "write by the host" : "read by the host";
    Topic topic = region->is_for_host_too() ? Topic::out_of_bounds : Topic::device_pointer;
    a_call_failed |= is_write;
    if (count_again(topic, site)) return;
    std::string memory = describe_bytes(*region, (ptrdiff_t)(address - region->start), 1);
    if (topic == Topic::out_of_bounds)
        add_finding({topic,
                     region->freed_at ? "a use after free by the host"
                                      : "the host goes outside an allocation",
                     memory,
                     region->freed_at
                         ? "Free memory only after its last use."
                         : "Check the index, and that the allocation's size is in bytes.",
                     {mention_here(action, site)}});
    else
        add_finding({topic,
                     "the host uses device memory directly",
                     memory,
                     region->space == Space::device
                         ? "Copy with cudaMemcpy and use the host's copy, or allocate with "
                           "cudaMallocManaged."
                         : "Use cudaMemcpyToSymbol and cudaMemcpyFromSymbol, or declare the "
                           "variable __managed__.",
                     {mention_here(action, site)}});
}

Region *watched_region(const void *pointer) {
    Region *region = region_near((uintptr_t)pointer);
    return region && region->shadow.states && region->holds((uintptr_t)pointer, 1) ? region
                                                                                   : nullptr;
}

size_t count_unset(const Region &region, size_t offset, size_t bytes, size_t *first) {
    size_t unset = 0;
    /* Whole words only: a few unset bytes are a struct's padding. */
    for (size_t word = (offset + 3) / 4; 4 * word + 4 <= offset + bytes; word++)
        if (!(region.shadow.states[word] & Shadow::WRITTEN) && unset++ == 0) *first = 4 * word;
    return 4 * unset;
}

Finding describe_misuse(const std::string &subject, const Region *region, const void *pointer,
                        size_t bytes, Misuse misuse) {
    const char *advice = bytes ? "A copy takes the destination first, then the source, the bytes "
                                 "and the direction. Pass the pointers\n"
                                 "themselves, with no &."
                               : "Memory from cudaMalloc goes to cudaFree, from cudaMallocHost to "
                                 "cudaFreeHost, and from malloc to free.";
    std::string memory = region ? region->description() : "";
    if (region && region->freed_at)
        return {Topic::out_of_bounds,
                "a use after free: " + subject + " is no longer allocated",
                memory,
                "Free memory once, after its last use.",
                {}};
    if (region && (misuse == Misuse::too_long || !region->holds((uintptr_t)pointer, 1)))
        return {Topic::out_of_bounds,
                subject + " does not hold all that is asked for",
                describe_bytes(*region, (ptrdiff_t)((uintptr_t)pointer - region->start),
                               std::max<size_t>(bytes, 1)),
                "Use the same size as for the allocation, in bytes.",
                {}};
    switch (misuse) {
    case Misuse::too_long:
        return {Topic::out_of_bounds,
                subject + " does not hold all that is asked for",
                "",
                "Use the variable's own size.",
                {}};
    case Misuse::not_start:
        return {Topic::device_pointer,
                subject + " is not the start of its allocation",
                memory,
                "Free the very pointer that the allocation gave.",
                {}};
    case Misuse::not_symbol:
        return {Topic::host_pointer,
                subject + " is no __device__ or __constant__ variable",
                "",
                "Pass the variable itself, with no & and no quotes.",
                {}};
    case Misuse::symbol_by_name:
        return {Topic::host_pointer,
                subject + " is the host's address of a variable on the device",
                memory,
                "Use the variable by name in the kernel, and cudaMemcpyToSymbol or "
                "cudaGetSymbolAddress on the host.",
                {}};
    default:
        if (region && !region->is_for_host_too())
            return {Topic::device_pointer,
                    subject + " is device memory, where the host's is needed",
                    memory,
                    advice,
                    {}};
        return {Topic::host_pointer,
                subject + (!pointer                       ? " is null"
                           : misuse == Misuse::not_pinned ? " is not pinned memory"
                                                          : " is not device memory"),
                memory,
                advice,
                {}};
    }
}

/* What the program itself has taken with malloc and new. */
struct HostBlocks {
    std::mutex lock;
    std::map<uintptr_t, size_t> sizes;
};

HostBlocks &host_blocks() {
    static HostBlocks *only = new HostBlocks;
    return *only;
}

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

} // namespace

void host_access(uintptr_t address, bool is_write, const void *frame) {
    for (const Gap &gap : gaps)
        if (gap.holds(address)) return;
    look_closer(address, is_write, frame);
}

void host_range(uintptr_t address, size_t bytes, bool is_write, const void *frame) {
    for (const Gap &gap : gaps)
        if (gap.holds(address) && gap.holds(address + bytes - 1)) return;
    look_closer(address, is_write, frame);
    const Region *region = locate(address).region;
    if (region && region->margin && region->is_for_host_too() && !region->freed_at &&
        region->holds(address, 1) && !region->holds(address, bytes))
        look_closer(region->start + region->bytes, is_write, frame);
}

void report_misuse(const char *call, const char *role, const void *pointer, size_t bytes,
                   Misuse misuse) {
    if (!modes.sanitize) return;
    const Region *region = region_near((uintptr_t)pointer);
    if (region && !region->margin && !region->holds((uintptr_t)pointer, 1)) region = nullptr;
    Finding finding =
        describe_misuse(formatted("%s of %s", role, call), region, pointer, bytes, misuse);
    finding.mentions.push_back(mention_here(call, users_site()));
    if (region && region->freed_at) finding.mentions.push_back({"freed", region->freed_at});
    /* A copy the wrong way round has a second bad pointer, which is the same mistake. */
    static const Site *last_site;
    bool is_echo = misuse == Misuse::not_device && last_site == finding.mentions[0].site;
    last_site = misuse == Misuse::not_host ? finding.mentions[0].site : nullptr;
    if (!is_echo) add_finding(finding);
    a_call_failed = true;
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
    add_finding({Topic::out_of_bounds,
                 formatted("%s of %s does not hold all that is asked for", role, call),
                 formatted("%zu bytes, from byte %zu of a host allocation of %zu bytes", bytes,
                           offset, size),
                 "Give the host's array the same size as the copy, in bytes.",
                 {mention_here(call, users_site())}});
    return false;
}

void note_copy(void *to, const void *from, size_t bytes) {
    Region *target = watched_region(to), *source = watched_region(from);
    size_t to_offset = target ? (uintptr_t)to - target->start : 0,
           from_offset = source ? (uintptr_t)from - source->start : 0, first = 0;
    size_t unset = source && modes.sanitize ? count_unset(*source, from_offset, bytes, &first) : 0;
    if (target && (!unset || target->space != Space::device))
        mark_written(*target, to_offset, bytes);
    if (!unset) return;
    if (target && target->space == Space::device) {
        for (size_t i = 0; i < bytes; i++) {
            uint16_t &state = target->shadow.states[(to_offset + i) / 4],
                     bit = 1 << (to_offset + i) % 4;
            state =
                (state & Shadow::WRITTEN & ~bit) | (is_written(*source, from_offset + i) ? bit : 0);
        }
    } else if (!a_call_failed && !count_again(Topic::unset_copy, users_site())) {
        add_finding(
            {Topic::unset_copy,
             formatted("%zu of the %zu bytes copied to the host were never written", unset, bytes),
             "from " + describe_bytes(*source, (ptrdiff_t)first, 1),
             "If they are results, the grid may be too small: round it up, as (n + threads - 1) / "
             "threads.",
             {mention_here("copy", users_site())}});
    }
}

} // namespace cuemu

/* include/cuemu/redirect.h sends a program's calls here. */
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

/* The C++ library's own `delete` is this `free` too. */
extern "C" void cuemu_free(void *pointer) {
    Region *region = pointer ? locate((uintptr_t)pointer).region : nullptr;
    if (!region || !region->margin) return free(remembered(pointer, 0));
    if (region->space != Space::heap || region->freed_at || !is_in_kernel())
        return report_misuse("free or delete", "the pointer", pointer, 0, Misuse::not_host);
    region->freed_at = users_site();
    remove_region(*region);
}
