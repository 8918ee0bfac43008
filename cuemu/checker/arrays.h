/* Overruns that no region shows: of a local array, or of one row of any array. */
#pragma once

#include <cstring>

#include "locals.h"
#include "order.h"

namespace cuemu {

/* It differs for each place and launch, so one that an ended launch left on a stack is dead. */
inline uintptr_t mark_for(const void *canary) {
    return ((uintptr_t)canary + order.launch_began) * 0x9E3779B97F4A7C15U;
}

[[noreturn]] void report_canary(const void *address, Kind kind, const void *frame);

/* For an address on the running thread's stack. */
inline void check_local_access(const void *address, size_t bytes, Kind kind, const void *frame) {
    uintptr_t found;
    memcpy(&found, address, sizeof found);
    if (found == mark_for(address)) report_canary(address, kind, frame);
    else if (changes(kind) && has_unset_locals) note_local_write(address, bytes);
    else if (!changes(kind) && *static_cast<const unsigned char *>(address) == UNSET)
        check_local_read(address, bytes, frame);
}

} // namespace cuemu
