/* In a plain run, the host and the device are kept out of each other's memory, as on a card. The
 * checker sees every access, and needs none of this. */
#pragma once

#include "allocations.h"

namespace cuemu {

/* separation.cpp. Device memory is closed but while queued work runs. */

/* Null if there is no memory. It lies between margins, and is open. */
char *map_with_margins(size_t bytes);
void unmap(const Allocation &allocation);
void close_new_allocation(const Allocation &allocation);

void open_device_memory();
void close_device_memory();
void keep_device_memory_open();

/* Opens one side of a copy for as long as it lives, which is quicker than opening everything. */
class OpenRange {
public:
    OpenRange(const void *start, size_t bytes);
    ~OpenRange();
    OpenRange(const OpenRange &) = delete;
    OpenRange &operator=(const OpenRange &) = delete;

private:
    const char *first = nullptr, *end = nullptr;
};

/* plain_checks.cpp. Runs a kernel, and looks for the faults that can be seen from outside it. */
cudaError_t run_and_inspect(const Kernel &kernel, const Launch &launch, size_t shared_limit);

/* host_pointers.cpp. True, after saying so, if the kernel would use the host's memory. */
bool follows_a_host_pointer(const Kernel &kernel, const Launch &launch, size_t shared_limit);

} // namespace cuemu
