/* The totals that the tuned scan's tiles post for those after them.
 *
 * They are combined only in aligned groups of 32 tiles, of 32 such groups, and so on. What comes
 * before tile t is then one partial group for each base-32 digit of t. The order never depends on
 * which block ran first, so every run gives the same bits. */
#pragma once

#include "mailbox.cuh"
#include "warp.cuh"

constexpr unsigned DIGIT_BITS = 5, LEVELS = 5;

/* There is a mailbox for each tile but the last, then for each full group, and so on.
 * A whole warp calls look_back and post. */
template <reduce_function F> struct Totals {
    Mailboxes<F> mail;
    unsigned posting_tiles;

    static __device__ unsigned digit(unsigned tile, unsigned level) {
        return (tile >> DIGIT_BITS * level) % WARP;
    }

    __device__ unsigned box_of(unsigned tile, unsigned level) const {
        unsigned box = tile >> DIGIT_BITS * level;
        for (unsigned below = 0; below < level; below++) box += posting_tiles >> DIGIT_BITS * below;
        return box;
    }

    __device__ scaled look_back(unsigned tile, unsigned level) const {
        unsigned lane = threadIdx.x % WARP, earlier = digit(tile, level);
        scaled value = identity(F);
        if (lane < earlier) value = mail.wait(box_of(tile, level) - earlier + lane);
        return warp_reduce<F>(value);
    }

    /* The last tile of a group also posts the group's total. */
    __device__ void post(unsigned tile, scaled total) const {
        for (unsigned level = 0;; level++) {
            if (threadIdx.x % WARP == 0) mail.post(box_of(tile, level), total);
            if (digit(tile, level) != WARP - 1) return;
            total = combine(F, look_back(tile, level), total);
        }
    }
};
