/* Comparing an access with those that its words remember. */
#pragma once

#include "regions.h"

namespace cuemu {

/* By the running thread, within the region. An atomic that does not read passes `reads` false. */
void check_access(Region &region, size_t offset, size_t bytes, Kind kind, bool reads, Site *site);

/* A hook comes before its write, so whether that changed anything shows only later. This looks,
 * and must be called before anything else can write there. */
void settle_last_write();

extern bool has_unsettled_write;

/* aliases.cpp: for a store to dynamic shared memory that replaces one which nothing has read. */
void check_aliases(const Region &region, size_t offset, size_t bytes, Access earlier, Access later);

} // namespace cuemu
