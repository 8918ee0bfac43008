/* The way in for every access that instrumented code makes. */
#pragma once

#include "modes.h"
#include "regions.h"

namespace cuemu {

/* By a kernel or by the host, whichever is running. `frame` is that of the function it called. */
void check_range(const void *address, size_t bytes, bool is_write, const void *frame);

/* After each launch. */
void reset_hooks();

/* `needed` is the alignment that the access lacks. It ends the launch. */
[[noreturn]] void report_misaligned(const void *address, size_t needed, Kind kind,
                                    const Site *site);

/* addresses.cpp: the region that holds all of a kernel's access. Otherwise it ends the launch. */
Region *find_region(uintptr_t address, size_t bytes, Kind kind, const Site *site,
                    const Region *likely);
void expect_arguments(const Kernel &kernel);
void forget_coming_arguments();

} // namespace cuemu
