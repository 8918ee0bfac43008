/* What NVIDIA's libraries do to the device's memory. */
#include "../include/cuemu/library_work.h"
#include "../runtime/format.h"
#include "../runtime/library_call.h"
#include "accesses.h"
#include "findings.h"
#include "host.h"
#include "overlaps.h"

namespace cuemu {
namespace {

void report_outside(const std::string &subject, const Region &region, uintptr_t address,
                    size_t bytes, const Site *site) {
    a_call_failed = true;
    if (count_again(Cause::out_of_bounds, site)) return;
    add_finding(
        {Cause::out_of_bounds,
         region.freed_at ? "a use after free by " + subject
                         : subject + " goes outside an allocation",
         describe_bytes(region, (ptrdiff_t)(address - region.start), bytes),
         region.freed_at
             ? "Free memory only after its last use."
             : "Check the sizes that the call is given against that of the allocation, in bytes.",
         {mention_here("call", site)}});
}

void check_written(const std::string &subject, const Region &region, size_t offset, size_t bytes,
                   const Site *site) {
    for (size_t at = offset; at < offset + bytes && !a_call_failed; at++) {
        if (is_written(region, at)) continue;
        if (count_again(Cause::uninitialised, site)) return;
        return add_finding({Cause::uninitialised,
                            subject + " reads device memory that nothing wrote",
                            describe_bytes(region, (ptrdiff_t)at, 1),
                            "Copy the input to the device first, or clear it with cudaMemset.",
                            {mention_here("call", site)}});
    }
}

} // namespace

bool check_operand(const char *call, const LibraryOperand &operand) {
    auto start = (uintptr_t)operand.start;
    Region *region = region_near(start);
    std::string subject = formatted("%s, in %s,", call, operand.role);
    const Site *site = users_site();
    if (!region) {
        a_call_failed = true;
        add_finding({Cause::host_pointer,
                     formatted("%s of %s is not device memory", operand.role, call),
                     "",
                     "Pass a pointer from cudaMalloc or cudaMallocManaged.",
                     {mention_here("call", site)}});
        return false;
    }
    if (region->freed_at || !region->holds(start, operand.span())) {
        report_outside(subject, *region, start, operand.span(), site);
        return false;
    }
    for (size_t row = 0; row < operand.rows && modes.sanitize && region->shadow.states; row++) {
        size_t offset = start - region->start + row * operand.pitch;
        check_copy_overlap(*region, offset, operand.width,
                           operand.is_written ? Kind::write : Kind::read);
        if (operand.is_read) check_written(subject, *region, offset, operand.width, site);
        if (operand.is_written) mark_written(*region, offset, operand.width);
    }
    return true;
}

/* CUB's work has its place in a stream. A call of Thrust's waits for the default stream. */
void check_library_access(Region &region, uintptr_t address, size_t bytes, Kind kind,
                          const void *frame) {
    const char *library = is_in_library_work ? "CUB" : "Thrust";
    if (!is_in_library_work && !end_of(nullptr).has_passed()) wait_for(end_of(nullptr));
    if (!modes.sanitize) return;
    if (region.freed_at || !region.holds(address, bytes))
        return report_outside(library, region, address, bytes, users_site(frame));
    if (!region.shadow.states) return;
    size_t offset = address - region.start;
    if (is_in_library_work) check_copy_overlap(region, offset, bytes, kind);
    else if (can_overlap(region) && is_in_use(region))
        check_host_overlap(region, offset, bytes, kind, users_site(frame));
    if (changes(kind)) mark_written(region, offset, bytes);
    /* Only the first byte counts, as a struct may have padding. */
    else if (!is_written(region, offset))
        check_written(library, region, offset, 1, users_site(frame));
}

} // namespace cuemu
