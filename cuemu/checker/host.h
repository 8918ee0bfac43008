/* What the host does to the device's memory. */
#pragma once

#include <cstdint>

#include "../runtime/observer.h"
#include "regions.h"

namespace cuemu {

/* host.cpp. `frame` is that of the function which the program called. */
void host_access(uintptr_t address, size_t bytes, Kind kind, const void *frame);
void host_range(uintptr_t address, size_t bytes, Kind kind, const void *frame);

/* calls.cpp */
void report_misuse(const char *call, const char *role, const void *pointer, size_t bytes,
                   Misuse misuse);
void note_copy(void *to, const void *from, size_t bytes);

/* libraries.cpp. The second is for code of Thrust's or CUB's, and what that calls. */
bool check_operand(const char *call, const LibraryOperand &operand);
void check_library_access(Region &region, uintptr_t address, size_t bytes, Kind kind,
                          const void *frame);

/* sizes.cpp. Both warn of a size that is a pointer's. The name is "" if the source gives none. */
void check_size_of_copy(const char *call, const void *to, const void *from, size_t bytes);
std::string name_allocation(const Site *site, size_t bytes);
/* What to do if an allocation's size seems to count elements, or else "". */
std::string advice_on_size(const Region &region);

/* redirect.cpp */
bool is_from_malloc(const void *pointer);
bool host_side_fits(const char *call, const char *role, const void *pointer, size_t bytes);

} // namespace cuemu
