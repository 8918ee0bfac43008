/* What one launch asks of the card. Its sampled blocks are followed warp by warp through the
 * caches, and each stands for `weight` blocks. */
#pragma once

#include <unordered_map>
#include <vector>

#include "../../common/card.h"
#include "../arithmetic/cost.h"
#include "../checker/regions.h"
#include "lines.h"
#include "traffic.h"

namespace cuemu {

/* An instruction that uses memory, as its warps have been seen to use it. */
struct Habit {
    uint64_t address = 0, stride = 0, batch = 0;
    unsigned repeats = 0; /* in that batch */
};

/* Loads that a warp has sent off together, and has yet to wait for. */
struct Batch {
    uint64_t number = 0;
    Line *line = nullptr; /* of the slowest */
    bool left_l1 = false;
};

/* The values that a compiler would still have in registers. */
struct Recent {
    struct Entry {
        uint64_t hash, time;
        unsigned words; /* a mask, of the 16 bytes that each lane has read from */
    } entries[64];
    uint64_t time = 0, valid_from = 1;
};

struct WarpState {
    double cycles = 0, misses = 0; /* so far, if it ran alone; the misses' wait is not in it yet */
    double lines_touched = 0;
    Batch batches[2]; /* of global and of shared memory */
    Recent recent[2];
};

struct BlockState {
    uint32_t number = 0; /* among those sampled, from 1 */
    double weight = 0, lines = 0;
    Load load = {};
    WarpState warps[MAX_THREADS / LANES];
};

class Demand {
public:
    Demand(const card_description &described, const Launch &launch);

    void begin_block(BlockState &block, double weight);
    void add_arithmetic(BlockState &block, unsigned warp, Line &line, const arithmetic_cost &cost,
                        unsigned lanes);
    void add_request(BlockState &block, unsigned number, Line &line, Habit &habit,
                     const Request &request, const Footprint &footprint, const Region &region);
    void add_barrier(BlockState &block);
    /* The block did `times` as much as was followed. */
    void end_block(BlockState &block, double times);
    /* Adds the traffic to memory and the atomics, which depend on all the blocks. Those that were
     * followed stand for `times` as many as their weights say. */
    void finish(double times);

    /* How many blocks a multiprocessor can hold. */
    double resident_blocks() const;
    double miss_cycles() const;
    /* Blocks may be drawing their work from a counter. */
    bool may_share_a_queue() const { return tickets >= 8; }

    const card_description &card;
    const double blocks, warps; /* `warps` in each block */
    double shared_bytes;        /* of each block */
    Load total = {}, heaviest = {};
    double misses = 0, heaviest_misses = 0; /* the trips to the cache that blocks wait for */
    double flops = 0, instructions = 0, lane_instructions = 0;
    double conflict_cycles = 0, shared_atomic_cycles = 0, useful_bytes = 0, sector_bytes = 0;
    Traffic traffic;

private:
    void charge(BlockState &block, Line &line, Resource resource, double amount);
    void stall(BlockState &block, WarpState &warp, Line &line, double cycles);
    void wait_for(BlockState &block, WarpState &warp, Batch &batch);
    void join_batch(BlockState &block, WarpState &warp, Line &line, Habit &habit,
                    const Request &request, bool left_l1);
    double shared_turns(WarpState &warp, const Request &request, const Footprint &footprint);
    bool use_global(BlockState &block, unsigned number, Line &line, const Request &request,
                    const Footprint &footprint, const Region &region);

    std::vector<const Region *> shared_arrays;
    double unseen = 1;
    unsigned long tickets = 0; /* atomics of a warp on one whole number */
};

} // namespace cuemu
