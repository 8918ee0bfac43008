/* What a plain run can tell by looking at memory before and after a kernel. */
#include <cstring>
#include <string>

#include "separation.h"

namespace cuemu {
namespace {

bool is_untouched(const char *watched) {
    return watched[0] == CANARY && memcmp(watched, watched + 1, WATCHED_BYTES - 1) == 0;
}

bool has_overrun(const Kernel &kernel, const Allocation &allocation) {
    if (!allocation.has_margins()) return false;
    bool is_past_end = !is_untouched(allocation.start + allocation.bytes);
    if (!is_past_end && is_untouched(allocation.start - WATCHED_BYTES)) return false;
    report_fault("kernel %s wrote %s an array of %zu bytes. Is a bounds check missing?",
                 kernel.name, is_past_end ? "past the end of" : "before the start of",
                 allocation.bytes);
    return true;
}

} // namespace

cudaError_t run_and_inspect(const Kernel &kernel, const Launch &launch, size_t shared_limit) {
    open_device_memory();
    if (follows_a_host_pointer(kernel, launch, shared_limit)) return cudaErrorIllegalAddress;
    std::vector<Allocation> allocations = all_allocations();
    std::string constants;
    for (const Allocation &allocation : allocations)
        if (allocation.space == Space::constant)
            constants.append(allocation.start, allocation.bytes);

    cudaError_t error = run_blocks(kernel, launch, shared_limit);

    size_t at = 0;
    for (const Allocation &allocation : allocations) {
        if (has_overrun(kernel, allocation)) return cudaErrorIllegalAddress;
        if (allocation.space != Space::constant) continue;
        if (memcmp(&constants[at], allocation.start, allocation.bytes) != 0) {
            report_fault("kernel %s wrote to __constant__ memory, which only the host can set, "
                         "with cudaMemcpyToSymbol.",
                         kernel.name);
            return cudaErrorLaunchFailure;
        }
        at += allocation.bytes;
    }
    return error;
}

} // namespace cuemu
