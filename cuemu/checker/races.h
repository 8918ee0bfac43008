/* Comparing an access with those that its words remember. */
#pragma once

#include "regions.h"

namespace cuemu {

/* By the running thread, within the region. An atomic that does not read passes `reads` false. */
void check_access(Region &region, size_t offset, size_t bytes, Kind kind, bool reads, Site *site);

/* A hook comes before its write, so whether that changed anything shows only later. This looks,
 * and must be called before anything else can write there. */
void settle_last_write();

/* By the host, to memory that kernels share with it. */
void check_host_access(const Region &region, size_t offset, bool is_write, Site *site);

} // namespace cuemu
