#include "advice.h"

#include <algorithm>

#include "../runtime/format.h"

namespace cuemu {
namespace {

/* The bytes moved for each that is used. */
double waste_of(const Tally &tally) {
    return tally.bytes ? (double)tally.cost * SECTOR / (double)tally.bytes : 0;
}

std::string advice_on_memory(const Line &line, Resource costliest) {
    const Tally &loads = line.tallies[LOAD], &stores = line.tallies[STORE];
    const Tally &worse = waste_of(stores) > waste_of(loads) ? stores : loads;
    if (costliest == HOST_LINK)
        return "It uses the host's pinned memory across the bus. Copy the data to the card first.";
    if (waste_of(worse) >= 2 && worse.average() > 2)
        return formatted("Its %s move %.1f bytes for each that they use, because neighbouring "
                         "threads use addresses far apart. Let threadIdx.x run along the array. "
                         "Where the reads and the writes cannot both do so, pass the data through "
                         "a tile in shared memory.",
                         &worse == &stores ? "stores" : "loads", waste_of(worse));
    if (costliest == MEMORY)
        return "Its accesses are coalesced, and it runs at about the speed of the card's memory. "
               "Only moving fewer bytes will help.";
    return "Its accesses waste nothing, but they are many. Where threads read the same values, let "
           "a block load them once into shared memory, or let each thread work out several "
           "results from what it has read.";
}

std::string advice_on_shared(const Line &line) {
    double conflicts =
        std::max(line.tallies[SHARED_LOAD].average(), line.tallies[SHARED_STORE].average());
    if (conflicts < 0.5)
        return "It keeps shared memory busy. Let each thread work out several results, so that a "
               "value that it has read serves them all.";
    return formatted("Its lanes meet in the same banks, so each access takes about %.0f turns. Add "
                     "one element to each row of the shared array, or let neighbouring threads use "
                     "neighbouring words.",
                     conflicts + 1);
}

std::string advice_on_arithmetic(const Line &line, Resource costliest) {
    double active = line.instructions > 0 ? line.lane_instructions / line.instructions : LANES;
    if (active < 0.6 * LANES)
        return formatted("Only %.1f of a warp's 32 lanes run it, on average. Give neighbouring "
                         "threads the same path, and loops of the same length.",
                         active);
    if (costliest == DOUBLES)
        return "It works in double. If float is enough, use float variables, constants such as "
               "0.5f, and functions such as sqrtf.";
    return "It is bound by arithmetic. Divisions, remainders and functions such as sinf and powf "
           "cost ten to seventy instructions each, so avoid them first.";
}

} // namespace

std::string advice_for(const Line &line, Limit limit) {
    Resource costliest =
        Resource(std::max_element(line.spent.begin(), line.spent.end()) - line.spent.begin());
    std::string small = limit == Limit::launches ? " At this size, though, the launch itself takes "
                                                   "longer than the work."
                                                 : "";
    if (line.has_atomics && (limit == Limit::atomics || costliest == ATOMICS))
        return "Atomics on one place take turns. Combine the values in each thread and each block "
               "first, and let one thread of the block do the atomic." +
               small;
    if (limit == Limit::few_blocks)
        return "Most of the card stands idle. Spread the work over more blocks.";
    if (limit == Limit::small_blocks)
        return "Starting the blocks takes longer than running them. Use blocks of about 256 "
               "threads, or give each thread more work.";
    if (costliest == WAITING)
        return (limit == Limit::occupancy
                    ? "Its warps wait here, and too few others are on the card to fill the time. "
                      "Use less shared memory in a block, or more threads."
                    : "Its warps mostly wait here. Give each thread several elements, so that it "
                      "has several loads under way at once.") +
               small;
    if (costliest == SHARED) return advice_on_shared(line) + small;
    return (costliest >= L1 ? advice_on_memory(line, costliest)
                            : advice_on_arithmetic(line, costliest)) +
           small;
}

} // namespace cuemu
