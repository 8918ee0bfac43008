/* The ranges of NVTX's C++ interface. */
#pragma once

#include "nvToolsExt.h"

namespace nvtx3 {

struct rgb {
    constexpr rgb(uint8_t r, uint8_t g, uint8_t b) : red(r), green(g), blue(b) {}
    uint8_t red, green, blue;
};

template <class Domain = void> struct scoped_range_in {
    template <class... Attributes> explicit scoped_range_in(const Attributes &...) {}
    scoped_range_in(const scoped_range_in &) = delete;
    ~scoped_range_in() { nvtxRangePop(); }
};
using scoped_range = scoped_range_in<>;

template <class... Attributes> void mark(const Attributes &...) {}

} // namespace nvtx3

#define NVTX3_FUNC_RANGE() ::nvtx3::scoped_range nvtx3_range__(__func__)
