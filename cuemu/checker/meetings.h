/* Whether threads meet as they should, at barriers and in warp functions. Each function is about
 * the running thread. */
#pragma once

#include <cstddef>

namespace cuemu {

void meetings_begin(size_t seat);
void meetings_resume(size_t seat);
void meet_at_barrier();
void meet_in_warp(unsigned mask, int source_lane);
void barrier_opens();
void warp_opens(unsigned warp, unsigned mask, unsigned members);
void thread_reaches_end(const void *instruction);
void thread_leaves();
[[noreturn]] void report_deadlock();

} // namespace cuemu
