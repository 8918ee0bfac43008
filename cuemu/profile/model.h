/* From what a launch asks of a card to its time there. */
#pragma once

#include "demand.h"

namespace cuemu {

#define CUEMU_LIMITS(X)                                                                            \
    X(memory, "memory traffic")                                                                    \
    X(shared, "shared memory")                                                                     \
    X(conflicts, "bank conflicts")                                                                 \
    X(arithmetic, "arithmetic")                                                                    \
    X(divergence, "divergence")                                                                    \
    X(atomics, "atomics")                                                                          \
    X(occupancy, "occupancy")                                                                      \
    X(few_blocks, "too few blocks")                                                                \
    X(small_blocks, "too many small blocks")                                                       \
    X(waiting, "waiting")                                                                          \
    X(launches, "launches")                                                                        \
    X(copies, "copies")

#define CUEMU_ENUMERATOR(name, text) name,
enum class Limit { CUEMU_LIMITS(CUEMU_ENUMERATOR) };
#undef CUEMU_ENUMERATOR
const char *name_of(Limit limit);

struct Estimate {
    double ms = 0; /* once the launch has reached the card */
    Limit limit = Limit::launches;
    std::string why;             /* the limit, in a sentence with this launch's numbers */
    double flops = 0, bytes = 0; /* `bytes` that it reads or writes, each counted once */
    bool is_in_double = false;
};

/* It also turns the load of each of `lines` into its share of the time, in ms. */
Estimate estimate_launch(const Demand &demand, const std::vector<Line *> &lines);

} // namespace cuemu
