/* Telling a fault of the machine from a student's. Each require_ dies with EXIT_CANNOT. */
#pragma once

#include "process.h"

/* By a signal that is neither labgrade's nor a crash. */
bool was_ended_from_outside(const process *child);

/* Whether a compiler's words hold the system's own for a lack of room, memory or processes. */
bool tells_of_a_shortage(const char *said);

void require_spare_disk(const char *scratch);

/* For one who has run out of memory, or of room in a file: labgrade's own caller may have set that
 * limit. */
void require_no_memory_limit(void);
void require_no_file_limit(size_t bytes);
