/* When each launch and copy would run on the card, and the table of --estimate. */
#pragma once

#include <deque>

#include "../runtime/work.h"
#include "model.h"

namespace cuemu {

enum class Engine { kernels, upload, download, within }; /* the last copies or fills on the card */

struct Span {
    Engine engine;
    std::string name;
    unsigned stream;
    double start_ms, ms; /* the launch or the call included */
    Estimate estimate = {};
    dim3 grid = {}, block = {};
    double bytes = 0; /* of a copy */
};

/* All launches of one kernel with one grid and block. */
struct Summary {
    const Span *longest;
    size_t count = 0;
    double ms = 0;
};

/* Such as "<<<64x64, 16x16>>>". */
std::string configuration_of(const Span &span);

class Timeline {
public:
    explicit Timeline(const card_description &described) : card(described) {}

    /* The next two say what that work was. */
    void begin(const Work &work);
    void add_launch(dim3 grid, dim3 block, Estimate estimate);
    void add_copy(Engine engine, double bytes, bool is_pageable);

    void host_waited();
    void clear();

    /* The longest first. */
    std::vector<Summary> summaries() const;
    double ms_of_copies() const;
    /* What limits the kernel that takes longest, or NULL with no launch. */
    const char *limit() const;
    /* `json` is members of an object. A lab has its own heading and totals, so it asks for neither.
     */
    Rendering table(bool is_whole) const;

    const card_description &card;
    std::deque<Span> spans;
    double begin_ms = 0, end_ms = 0;

private:
    Span &place(Engine engine, double ms);

    Work current = {};
    std::map<unsigned, std::map<uint64_t, double>> ends; /* of pending work, by stream and number */
    double host_ms = 0, engine_free_ms[4] = {};
    bool is_placed = false, follows_a_launch = false;
};

} // namespace cuemu
