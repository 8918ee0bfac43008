/* The pictures of --report. Each is a figure with its caption. */
#pragma once

#include "timeline.h"
#include "touches.h"

namespace cuemu {

/* picture_fault.cpp */
std::string fault_picture(const Scene &scene);

/* picture_warp.cpp: the worst execution of a line. */
std::string sector_picture(const Tally &tally);
std::string bank_picture(const Tally &tally);
std::string branch_picture(const Tally &tally);

/* picture_time.cpp */
std::string timeline_picture(const Timeline &timeline);
std::string roofline_picture(const card_description &card, const std::vector<Summary> &kernels);

} // namespace cuemu
