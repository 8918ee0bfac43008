/* Times that mean nothing, because the host did not wait for the work that they should cover. */
#pragma once

#include "../runtime/work.h"
#include "sites.h"

namespace cuemu {

void note_timed_work(const Work &work, const Site *site);
void report_early_event();

} // namespace cuemu
