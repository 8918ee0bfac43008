/* Counting the neighbours of 32 cells at once, with logic on whole words. */
#pragma once

#include "bits.cuh"

/* A number from 0 to 3 for each of 32 cells. */
struct Count {
    uint32_t ones, twos;
};

__device__ inline Count add_bits(uint32_t a, uint32_t b, uint32_t c) {
    return {logic<ODD>(a, b, c), logic<MAJORITY>(a, b, c)};
}

/* How many of each cell and the two beside it are live. Three rows of cells use each such count. */
struct RowCounts {
    Count word[4];
};

/* `before` is the last word of the group to the left, and `after` the first to the right. */
__device__ inline RowCounts count_row(uint32_t before, const Group &row, uint32_t after) {
    const uint32_t *w = row.word;
    return {{add_bits(__funnelshift_l(before, w[3], 1), w[0], w[1]), add_bits(w[0], w[1], w[2]),
             add_bits(w[1], w[2], w[3]), add_bits(w[2], w[3], __funnelshift_r(w[0], after, 1))}};
}

/* Most rules make nothing of a total of 0, 1, 8 or 9, the cell itself included. */
inline bool uses_extremes(const life_rule &rule) {
    return (rule.born.bits[0] & 0b100000011) || (rule.survives.bits[0] & 0b110000001);
}

/* Any rule on 8 neighbours: add the three rows, then pick by the bits of the total. */
template <bool EXTREMES> struct AnyRule {
    /* With a total of n, the cell itself included, the result is cells * factor[n] + term[n]: one
     * of 0, ~0, cells and ~cells. A multiplication leaves the busy logic unit free. */
    uint32_t factor[10], term[10];

    explicit AnyRule(const life_rule &rule) {
        for (int total = 0; total < 10; total++) {
            uint32_t if_empty = counts_have(&rule.born, total);
            uint32_t if_live = total > 0 && counts_have(&rule.survives, total - 1);
            factor[total] = if_live - if_empty;
            term[total] = 0 - if_empty;
        }
    }

    __device__ uint32_t operator()(Count above, Count middle, Count below, uint32_t cells) const {
        Count low = add_bits(above.ones, middle.ones, below.ones);
        Count high = add_bits(above.twos, middle.twos, below.twos);
        uint32_t by_half[5];
#pragma unroll
        for (int n = 0; n < 10; n += 2)
            by_half[n / 2] = logic<CHOOSE>(low.ones, cells * factor[n + 1] + term[n + 1],
                                           cells * factor[n] + term[n]);
        /* Half the total is low.twos + high.ones + 2 high.twos. */
        uint32_t if_odd = logic<CHOOSE>(high.twos, by_half[3], by_half[1]);
        uint32_t if_even = (low.twos ^ high.twos) & by_half[2];
        if (EXTREMES)
            if_even = logic<CHOOSE>(low.twos, logic<CHOOSE>(high.twos, by_half[4], by_half[2]),
                                    logic<CHOOSE>(high.twos, by_half[2], by_half[0]));
        return logic<CHOOSE>(low.twos ^ high.ones, if_odd, if_even);
    }
};
