/* What the host does to the device's memory. */
#pragma once

#include <cstdint>

#include "../runtime/observer.h"

namespace cuemu {

/* host.cpp. `frame` is that of the function which the program called. */
void host_access(uintptr_t address, bool is_write, const void *frame);
void host_range(uintptr_t address, size_t bytes, bool is_write, const void *frame);

/* calls.cpp */
void report_misuse(const char *call, const char *role, const void *pointer, size_t bytes,
                   Misuse misuse);
void note_copy(void *to, const void *from, size_t bytes);

/* redirect.cpp */
bool host_side_fits(const char *call, const char *role, const void *pointer, size_t bytes);

} // namespace cuemu
