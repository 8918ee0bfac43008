/* What the checker tells measures.cpp, between cuemu_begin_measuring and cuemu_end_measuring. */
#pragma once

#include "regions.h"

namespace cuemu {

extern bool is_measuring;

void measure_launch();
void measure_access(const Region &region, uintptr_t address, size_t bytes, Kind kind);
void measure_wait(); /* at a barrier, or for its warp */
void measure_shuffle(unsigned lanes);
/* `from` is null for a fill. */
void measure_copy(const void *to, const void *from, size_t bytes);

} // namespace cuemu
