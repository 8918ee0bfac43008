/* A thread's own variables: one that is read before it is set, and one that has ended.
 *
 * A variable with no initial value is filled with a pattern, and its bytes are marked until
 * something writes them. A read is a fault only if it finds both, since the C library writes unseen
 * and a program may store the pattern itself. */
#pragma once

#include "regions.h"

namespace cuemu {

constexpr unsigned char UNSET = 0xA7;
extern bool has_unset_locals;

/* For an address on the running thread's stack. */
void note_local_write(const void *address, size_t bytes);
void check_local_read(const void *address, size_t bytes, const void *frame);

/* For an address below the frames that are still in use. */
[[noreturn]] void report_dead_local(Kind kind, const Site *site);

} // namespace cuemu
