/* The page of --report. It needs no network, and its size has a bound however long the run. */
#pragma once

#include "../checker/findings.h"
#include "timeline.h"

namespace cuemu {

/* They can stand in a lab's page too. */
std::string page_sections(const std::list<Finding> &findings, const Timeline &timeline);

/* Puts the page in place of any older one, whole or not at all. False, with errno, on failure. */
bool write_page(const char *path, const std::string &verdict, const std::string &sections);

} // namespace cuemu
