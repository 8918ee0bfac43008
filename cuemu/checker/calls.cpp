/* The runtime's calls: a pointer of the wrong kind, and a copy of what nothing wrote. */
#include <algorithm>

#include "../runtime/format.h"
#include "accesses.h"
#include "findings.h"
#include "host.h"
#include "overlaps.h"

namespace cuemu {
namespace {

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
        return {Cause::out_of_bounds,
                "a use after free: " + subject + " is no longer allocated",
                memory,
                "Free memory once, after its last use.",
                {}};
    std::string on_size = region ? advice_on_size(*region) : "";
    if (region && (misuse == Misuse::too_long || !region->holds((uintptr_t)pointer, 1)))
        return {Cause::out_of_bounds,
                subject + " does not hold all that is asked for",
                describe_bytes(*region, (ptrdiff_t)((uintptr_t)pointer - region->start),
                               std::max<size_t>(bytes, 1)),
                on_size.empty() ? "Use the same size as for the allocation, in bytes." : on_size,
                {}};
    switch (misuse) {
    case Misuse::too_long:
        return {Cause::out_of_bounds,
                subject + " does not hold all that is asked for",
                "",
                "Use the variable's own size.",
                {}};
    case Misuse::not_start:
        return {Cause::device_pointer,
                subject + " is not the start of its allocation",
                memory,
                "Free the very pointer that the allocation gave.",
                {}};
    case Misuse::not_symbol:
        return {Cause::host_pointer,
                subject + " is no __device__ or __constant__ variable",
                "",
                "Pass the variable itself, with no & and no quotes.",
                {}};
    case Misuse::symbol_by_name:
        return {Cause::host_pointer,
                subject + " is the host's address of a variable on the device",
                memory,
                "Use the variable by name in the kernel, and cudaMemcpyToSymbol or "
                "cudaGetSymbolAddress on the host.",
                {}};
    default:
        if (region && !region->is_for_host_too())
            return {Cause::device_pointer,
                    subject + " is device memory, where the host's is needed",
                    memory,
                    advice,
                    {}};
        return {Cause::host_pointer,
                subject + (!pointer                       ? " is null"
                           : misuse == Misuse::not_pinned ? " is not pinned memory"
                                                          : " is not device memory"),
                memory,
                advice,
                {}};
    }
}

} // namespace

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

void note_copy(void *to, const void *from, size_t bytes) {
    Region *target = watched_region(to), *source = watched_region(from);
    size_t to_offset = target ? (uintptr_t)to - target->start : 0,
           from_offset = source ? (uintptr_t)from - source->start : 0, first = 0;
    if (source && modes.sanitize) check_copy_overlap(*source, from_offset, bytes, Kind::read);
    if (target && modes.sanitize) check_copy_overlap(*target, to_offset, bytes, Kind::write);
    size_t unset = source && modes.sanitize ? count_unset(*source, from_offset, bytes, &first) : 0;
    if (target && (!unset || target->space != Space::device))
        mark_written(*target, to_offset, bytes);
    if (!unset) return;
    if (target && target->space == Space::device) {
        for (size_t i = 0; i < bytes; i++) {
            uint16_t &state = target->shadow.states[(to_offset + i) / 4],
                     bit = 1 << (to_offset + i) % 4;
            state = (state & (Shadow::STAMP - 1) & ~bit) |
                    (is_written(*source, from_offset + i) ? bit : 0);
        }
    } else if (!a_call_failed && !count_again(Cause::unset_copy, users_site())) {
        add_finding(
            {Cause::unset_copy,
             formatted("%zu of the %zu bytes copied to the host were never written", unset, bytes),
             describe_bytes(*source, (ptrdiff_t)first, 1),
             "If they are results, the grid may be too small: round it up, as (n + threads - 1) / "
             "threads.",
             {mention_here("copy", users_site())}});
    }
}

} // namespace cuemu
