/* Whether the right threads reach each barrier and each warp function. These functions are about
 * the running thread. */
#pragma once

#include <cstddef>

namespace cuemu {

void barriers_begin_block(size_t seat);
void barriers_resume_block(size_t seat);
void arrive_at_barrier();
void arrive_at_warp_function(unsigned mask, int source_lane);
void check_barrier();
void check_warp_function(unsigned warp, unsigned mask, unsigned members);
void thread_reaches_end(const void *instruction);
void thread_exits();
[[noreturn]] void report_deadlock();

} // namespace cuemu
