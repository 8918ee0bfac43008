/* What of a launch's traffic gets past the card's cache to its memory, and which of its atomics
 * queue at one place. Both are judged from a sample of the blocks. */
#pragma once

#include <bitset>
#include <map>
#include <unordered_map>

#include "../../common/card.h"
#include "../checker/regions.h"
#include "lines.h"

namespace cuemu {

class Traffic {
public:
    /* `sectors` is a mask of those of the line that the block had not touched before. */
    void first_touch(const Region &region, Line &by, bool is_write, uint64_t line, unsigned sectors,
                     double weight);
    /* Sectors at places that follow no pattern, which other blocks will not fetch in time. */
    void scattered(const Region &region, Line &by, bool is_write, double sectors);
    void atomic(Line &by, uint64_t line, uint32_t block, double passes, double weight);

    /* Adds MEMORY and ATOMICS to `total` and to the lines. The blocks did `times` as much as was
     * followed. */
    void finish(const card_description &card, double times, Load &total);

    double footprint_bytes = 0; /* read or written */
    double memory_bytes = 0;
    double miss_share = 0; /* of what is asked of the cache */

private:
    /* Memory is fetched in pieces of two sectors. */
    static constexpr unsigned PIECE = 2 * SECTOR, PAGE_PIECES = 4096;

    struct Flow {
        double array_bytes = 0;
        bool is_cut = false;
        double sampled = 0, distinct = 0, weighted = 0; /* pieces, summed over the blocks */
        double scattered = 0;
        uint64_t lowest = UINT64_MAX, highest = 0; /* lines */
        std::unordered_map<uint64_t, std::bitset<PAGE_PIECES>> pages;
        std::map<Line *, double> by_line;
        double bytes() const;
    };
    struct Queue {
        uint32_t first_block = 0;
        double passes = 0;
        Line *line = nullptr;
    };

    std::map<std::pair<uintptr_t, bool>, Flow> flows; /* by array, and whether it is written */
    std::unordered_map<uint64_t, Queue> queues;
};

} // namespace cuemu
