/* The host's own accesses to the device's memory. */
#include "host.h"

#include "findings.h"
#include "modes.h"
#include "overlaps.h"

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

__attribute__((noinline)) void look_closer(uintptr_t address, size_t bytes, Kind kind,
                                           const void *frame) {
    auto [region, start, end] = locate(address);
    bool is_proper =
        region && region->is_for_host_too() && !region->freed_at && region->holds(address, 1);
    if (region && (!is_proper || is_in_use(*region)) && is_in_library(frame))
        return check_library_access(*region, address, bytes, kind, frame);
    if (is_proper) start = region->start, end = start + region->bytes;
    if (is_proper && is_in_use(*region))
        return check_host_overlap(*region, address - start, std::min(bytes, end - address), kind,
                                  users_site(frame));
    if (is_proper || !region) {
        gaps[next_gap++ % GAPS] = {start, end - start, regions_version};
        return;
    }
    if (!modes.sanitize) return;
    const Site *site = users_site(frame);
    const char *action = changes(kind) ? "write by the host" : "read by the host";
    Cause cause = region->is_for_host_too() ? Cause::out_of_bounds : Cause::device_pointer;
    a_call_failed |= changes(kind);
    if (count_again(cause, site)) return;
    Memory memory = describe_bytes(*region, (ptrdiff_t)(address - region->start), 1);
    if (cause == Cause::out_of_bounds)
        add_finding({cause,
                     region->freed_at ? "a use after free by the host"
                                      : "the host goes outside an allocation",
                     memory,
                     region->freed_at
                         ? "Free memory only after its last use."
                         : "Check the index, and that the allocation's size is in bytes.",
                     {mention_here(action, site)}});
    else
        add_finding({cause,
                     "the host uses device memory directly",
                     memory,
                     region->space == Space::device
                         ? "Copy with cudaMemcpy and use the host's copy, or allocate with "
                           "cudaMallocManaged."
                         : "Use cudaMemcpyToSymbol and cudaMemcpyFromSymbol, or declare the "
                           "variable __managed__.",
                     {mention_here(action, site)}});
}

} // namespace

void host_access(uintptr_t address, size_t bytes, Kind kind, const void *frame) {
    for (const Gap &gap : gaps)
        if (gap.holds(address)) return;
    look_closer(address, bytes, kind, frame);
}

void host_range(uintptr_t address, size_t bytes, Kind kind, const void *frame) {
    for (const Gap &gap : gaps)
        if (gap.holds(address) && gap.holds(address + bytes - 1)) return;
    look_closer(address, bytes, kind, frame);
    const Region *region = locate(address).region;
    if (region && region->margin && region->is_for_host_too() && !region->freed_at &&
        region->holds(address, 1) && !region->holds(address, bytes))
        look_closer(region->start + region->bytes, 1, kind, frame);
}

} // namespace cuemu
