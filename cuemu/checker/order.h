/* Which earlier accesses the running thread is sure to come after.
 *
 * One clock ticks at every launch, block, barrier and fence. Launches, barriers and __syncwarp then
 * order by simple comparisons of time. A fence followed by a write to a flag releases what that
 * thread knows, and whoever reads the flag acquires just that and no more. */
#pragma once

#include <array>
#include <unordered_map>

#include "regions.h"

namespace cuemu {

using Knowledge = uint32_t; /* a node of order.cpp's graph, or 0 for none */

struct ThreadOrder {
    Knowledge known, released; /* beyond the block's own */
};

struct BlockOrder {
    size_t seat = 0, number = 0;
    uint32_t began = 0, resumed = 0, last_barrier = 0;
    uint32_t last_ticket = 0; /* when one of its threads last used what an atomic returned */
    Knowledge known = 0, released = 0;
    std::unordered_map<uint64_t, uint32_t> flags_read; /* and when, most recently */
    bool threads_know_more = false;
    ThreadOrder threads[MAX_THREADS] = {};
    std::array<uint32_t, 32> synced[MAX_THREADS] = {}; /* with each lane, by __syncwarp */
};

struct Order {
    uint32_t clock, launch_began;
    dim3 grid, block_shape; /* of the latest launch */
    bool launch_syncs_warps;
    BlockOrder *block;
};
extern Order order;

void order_launch(const Launch &launch);
void order_copy();
void order_block(size_t seat, size_t number);
void order_resume(size_t seat);
void order_barrier();
void order_warp(unsigned warp, unsigned members);
void order_fence(bool whole_device);
void order_acquire(const Region &region, size_t offset);
void order_release(const Region &region, size_t offset);

/* Whether the running thread or, through a barrier, its block has passed a fence. */
bool has_fenced();
/* Whether a write after a fence has ever gone to this word in this launch. */
bool is_flag(const Region &region, size_t offset);

/* Whether this block has read the flag since the access, and has then fenced or waited. */
bool has_taken_over(const Region &region, size_t offset, Access earlier);

/* For a time in this launch. */
size_t block_at(uint32_t time);
unsigned barriers_before(uint32_t time); /* that this block had passed */

inline bool is_from_this_block(Access access) {
    return access.time >= order.block->resumed ||
           (access.time >= order.block->began && block_at(access.time) == order.block->number);
}

bool is_known(Access earlier);

/* For an access in this launch. */
inline bool comes_before(Access earlier) {
    const BlockOrder &block = *order.block;
    unsigned thread = place.thread;
    if (is_from_this_block(earlier) &&
        (earlier.thread() == thread || earlier.time < block.last_barrier ||
         (order.launch_syncs_warps && earlier.thread() / 32 == thread / 32 &&
          earlier.time < block.synced[thread][earlier.thread() % 32])))
        return true;
    return (block.known || block.threads[thread].known) && is_known(earlier);
}

} // namespace cuemu
