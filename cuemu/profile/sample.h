/* Chooses the blocks of a launch that are followed. They are spread over the grid, and the longer
 * each takes, the fewer there are. The same program always gets the same sample. */
#pragma once

#include <algorithm>
#include <cstddef>
#include <random>

namespace cuemu {

class Sample {
public:
    /* `events` is about how many accesses and steps may be spent on it. */
    Sample(size_t block_count, double events) : blocks(block_count), budget(events) {}

    /* The first block to follow from `number` on, or the number of blocks if there is none. The
     * rest of the grid is cut into stretches, and one block of each stands for it. */
    size_t next(size_t number) {
        if (number <= chosen || chosen == blocks) return chosen;
        if (is_one_enough()) return chosen = blocks;
        double rest = (double)(blocks - stretch_end), mean = std::max(1.0, spent / (double)taken);
        /* Where blocks differ much, as in a fractal, more of them are worth a longer wait. */
        double spread = squares / (double)taken / (mean * mean) - 1;
        double wanted = std::max(
            {FEWEST, budget / mean, std::min(MOST * spread, OVERSPENDING * budget / mean)});
        double left = std::max(1.0, std::min(wanted, MOST) * rest / (double)blocks);
        stretch = std::max<size_t>(1, (size_t)(rest / left));
        chosen = stretch_end == blocks ? blocks : stretch_end + random() % stretch;
        stretch_end = std::min(blocks, stretch_end + stretch);
        return chosen;
    }

    /* For the block that next() gave. Returns how many it stands for. */
    double take() {
        taken++;
        return (double)stretch;
    }

    void spend(double events, bool stands_alone) {
        is_typical = !stands_alone;
        spent += events;
        squares += events * events;
    }

    /* The first block took so long that it has to stand for all. */
    bool is_one_enough() const { return taken == 1 && is_typical && spent > LONG_BLOCK; }
    bool was_costly() const { return spent > LONG_BLOCK; }

private:
    static constexpr double FEWEST = 4, MOST = 1024, OVERSPENDING = 6, LONG_BLOCK = 2e7;

    size_t blocks, chosen = 0, stretch = 1, stretch_end = 1, taken = 0;
    bool is_typical = true;
    double budget, spent = 0, squares = 0;
    std::minstd_rand random{1}; // NOLINT(cert-msc32-c,cert-msc51-cpp): it is meant to repeat
};

} // namespace cuemu
