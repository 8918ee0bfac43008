/* A thread that reads only what it has just read, while nothing is written, is waiting. */
#pragma once

#include "regions.h"

namespace cuemu {

/* Plain reads count this down, and are watched only once it has run out. */
extern int reads_until_watch;
extern uint64_t idle_reads;
constexpr int UNWATCHED_READS = 1 << 12;

/* Something has changed, so no thread's waiting so far was endless. */
inline void note_progress() { reads_until_watch = UNWATCHED_READS, idle_reads = 0; }

/* Lets other threads run, or ends the launch. `instruction` is any number that stays with it. */
void watch_for_spin(size_t instruction, const Region &region, size_t offset, size_t bytes,
                    Kind kind, const Site *site, const void *frame);

} // namespace cuemu
