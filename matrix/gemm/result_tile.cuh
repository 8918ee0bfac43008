/* The 128 x 128 tile of C that a block of either tensor-core rung computes. */
#pragma once

#include <stdint.h>

#include "guard.cuh"

namespace gemm {

/* What a block needs for 32 values of k. */
struct Stage {
    Tile a, b;
};

struct ResultTile {
    int top, left;

    /* Blocks that run together cover a part of C that is 12 tiles high, and not one long row, so
     * that they find each other's operands in the L2 cache. */
    __device__ ResultTile(const Split &split, int index) {
        constexpr int HEIGHT = 12;
        int first = index / (HEIGHT * split.b_bands) * HEIGHT;
        int inside = index % (HEIGHT * split.b_bands);
        int height = min(HEIGHT, split.a_bands - first);
        top = (first + inside % height) * TILE_LINES;
        left = inside / height * TILE_LINES;
    }

    __device__ const Tile *a_tiles(const Split &split) const {
        return split.band(top / TILE_LINES);
    }
    __device__ const Tile *b_tiles(const Split &split) const {
        return split.band(split.a_bands + left / TILE_LINES);
    }

    /* A whole warp asks. */
    __device__ bool has_ordinary_lines(const Split &split) const {
        int ordinary = 1;
#pragma unroll
        for (int i = 0; i < TILE_LINES; i += 32) {
            int line = i + (int)threadIdx.x % 32;
            ordinary &= is_ordinary(split.row(top + line));
            ordinary &= is_ordinary(split.column(left + line));
        }
        return __all_sync(~0U, ordinary);
    }
};

/* A thread's part of C: COUNT pairs of neighbours, 8 columns apart, in each of two rows. With
 * WHOLE they are all wanted, and each pair is aligned. */
template <int COUNT, bool WHOLE> struct Pairs {
    float *rows[2];
    unsigned wanted[2] = {}; /* a bit for each element */

    __device__ __forceinline__ Pairs(const gemm_call &p, int row, int col) {
        rows[0] = (float *)p.d_c + row * p.c_stride + col;
        rows[1] = rows[0] + 8 * p.c_stride;
#pragma unroll 1
        for (int bit = 0; bit < 2 * COUNT && !WHOLE; bit++) {
            int j = col + bit / 2 * 8 + bit % 2;
            bool is_wanted = j < p.n && (j < p.skip_from || j >= p.skip_to);
            wanted[0] |= (unsigned)(is_wanted && row < p.m) << bit;
            wanted[1] |= (unsigned)(is_wanted && row + 8 < p.m) << bit;
        }
    }

    template <bool STORE> __device__ __forceinline__ void move(float (&values)[COUNT][4]) const {
#pragma unroll
        for (int i = 0; i < 2 * COUNT; i++) {
            float *in_c = rows[i % 2] + i / 2 * 8, *own = &values[i / 2][i % 2 * 2];
            if (WHOLE && STORE) *(float2 *)in_c = {own[0], own[1]};
            if (WHOLE && !STORE) {
                float2 pair = *(float2 *)in_c;
                own[0] = pair.x, own[1] = pair.y;
            }
#pragma unroll
            for (int e = 0; e < 2 && !WHOLE; e++)
                if (wanted[i % 2] >> (i / 2 * 2 + e) & 1)
                    STORE ? in_c[e] = own[e] : own[e] = in_c[e];
        }
    }
};

/* A warp's COUNT pieces of 16 x 8 that start at (top, left) and run to the right. Both instructions
 * leave a thread two neighbours of each, and the two 8 rows down. */
template <int COUNT> struct Pieces {
    using Values = float[COUNT][4];
    static constexpr float UNSCALE = 1 / (LINE_SCALE * LINE_SCALE);

    const Split &split;
    int top, left;
    unsigned long long to_mend = 0; /* a bit for each of the thread's values */

    __device__ int row(int i) const { return top + (int)(threadIdx.x % 32 / 4) + i % 4 / 2 * 8; }
    __device__ int col(int i) const {
        return left + (int)(threadIdx.x % 4 * 2) + i / 4 * 8 + i % 2;
    }

    /* Whether the patch must go to the FP32 units. A few sums that rest on tiny values are only set
     * to 0 and noted, for `store` to mend.
     *
     * A sum is no larger than S, but it may have cancelled. A correction is no larger than 2 S, and
     * it cancels by a chance of its own, so both are seldom small at once. */
    __device__ __forceinline__ bool has_doubt(Values &sums, const Values &corrections) {
        constexpr int MOST_MENDED = 16; /* more take a warp longer than the patch would */
        int in_range = 1;
#pragma unroll
        for (int i = 0; i < 4 * COUNT; i++) {
            float &sum = sums[i / 4][i % 4];
            float least = fmaxf(fabsf(sum), fabsf(corrections[i / 4][i % 4]) / 2) * UNSCALE;
            Line of_row = split.row(row(i)), of_column = split.column(col(i));
            in_range &= is_in_range(of_row, of_column, least);
            if (rests_on_tiny_values(of_row, of_column, least)) sum = 0, to_mend |= 1ULL << i;
        }
        int count = __popcll(to_mend);
        for (int apart = 16; apart > 0; apart /= 2) count += __shfl_xor_sync(~0U, count, apart);
        return !in_range || count > MOST_MENDED;
    }

    __device__ __forceinline__ void store(const Values &sums) {
        const gemm_call &p = split.call;
        int right = left + 8 * COUNT;
        if (top + 16 <= p.m && right <= p.n && (right <= p.skip_from || left >= p.skip_to) &&
            p.c_stride % 2 == 0 && (uintptr_t)p.d_c % sizeof(float2) == 0)
            store_pairs<true>(sums);
        else store_pairs<false>(sums);
        while (unsigned lanes = __ballot_sync(~0U, to_mend != 0)) {
            int owner = __ffs((int)lanes) - 1, i = __ffsll((long long)to_mend) - 1;
            float sum =
                sum_terms(p, __shfl_sync(~0U, row(i), owner), __shfl_sync(~0U, col(i), owner));
            if ((int)threadIdx.x % 32 != owner) continue;
            ((float *)p.d_c)[row(i) * p.c_stride + col(i)] += sum;
            to_mend &= to_mend - 1;
        }
    }

    template <bool WHOLE> __device__ __forceinline__ void store_pairs(const Values &sums) const {
        Pairs<COUNT, WHOLE> pairs(split.call, row(0), col(0));
        Values c = {};
        if (split.call.accumulate) pairs.template move<false>(c);
#pragma unroll
        for (int i = 0; i < 4 * COUNT; i++) {
            float unit = split.row(row(i)).unit * split.column(col(i)).unit;
            c[i / 4][i % 4] = fmaf(sums[i / 4][i % 4] * UNSCALE, unit, c[i / 4][i % 4]);
        }
        pairs.template move<true>(c);
    }
};

template <int COUNT>
__device__ __forceinline__ void correct(float (&sums)[COUNT][4],
                                        const float (&corrections)[COUNT][4]) {
#pragma unroll
    for (int i = 0; i < 4 * COUNT; i++) sums[i / 4][i % 4] += corrections[i / 4][i % 4] / LOW_SCALE;
}

} // namespace gemm
