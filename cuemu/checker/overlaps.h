/* Races between whole pieces of work: two streams, or the host and work that it has not waited for.
 *
 * Memory that the host can reach remembers who last wrote and read each word, however many launches
 * ago. So does all memory once a second stream is in use. */
#pragma once

#include "../runtime/work.h"
#include "regions.h"

namespace cuemu {

/* The indices of a region's last_users. */
enum Plane { WRITER, READER, OTHER_READER };

/* Just after the clock has ticked for it. */
void begin_work(const Work &work, const Site *site);
void forget_finished_work();
/* Whether work that the host has not waited for may have used the region. */
bool is_in_use(const Region &region);

/* Whether the latest work may overlap some earlier work. */
bool has_rivals();

extern bool has_second_stream;

inline bool can_overlap(const Region &region) {
    return region.is_for_host_too() || (has_second_stream && !region.is_shared());
}

/* By the running launch, where can_overlap is true, or by the running copy. */
void check_overlap(Region &region, size_t offset, size_t bytes, Kind kind, Site *site);
void check_copy_overlap(Region &region, size_t offset, size_t bytes, Kind kind);

void check_host_overlap(const Region &region, size_t offset, size_t bytes, Kind kind,
                        const Site *site);

} // namespace cuemu
