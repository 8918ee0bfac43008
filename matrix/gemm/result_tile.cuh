/* The 128 x 128 tile of C that a block of either tensor-core rung computes. */
#pragma once

#include <stdint.h>

#include "split.cuh"

namespace gemm {

/* What a block needs for 32 values of k. */
struct Stage {
    Tile a, b;
};

struct ResultTile {
    int top, left;

    /* Blocks that run together cover a patch of C that is 12 tiles high, and not one long row, so
     * that they find each other's operands in the L2 cache. */
    __device__ explicit ResultTile(const Split &split) {
        constexpr int PATCH = 12;
        int first = (int)blockIdx.x / (PATCH * split.b_bands) * PATCH;
        int inside = (int)blockIdx.x % (PATCH * split.b_bands);
        int height = min(PATCH, split.a_bands - first);
        top = (first + inside % height) * TILE_LINES;
        left = inside / height * TILE_LINES;
    }

    __device__ bool has_work(const gemm_call &p, const Split &split) const {
        return !*split.is_unfit && (left < p.skip_from || min(left + TILE_LINES, p.n) > p.skip_to);
    }
    __device__ const Tile *a_tiles(const Split &split) const {
        return split.band(top / TILE_LINES);
    }
    __device__ const Tile *b_tiles(const Split &split) const {
        return split.band(split.a_bands + left / TILE_LINES);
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

template <int COUNT, bool WHOLE>
__device__ __forceinline__ void store_pairs(const gemm_call &p, const Split &split,
                                            const float (&sums)[COUNT][4], int row, int col) {
    Pairs<COUNT, WHOLE> pairs(p, row, col);
    float c[COUNT][4] = {};
    if (p.accumulate) pairs.template move<false>(c);
    const unsigned *of_columns = split.largest + split.a_bands * TILE_LINES + col;
    float row_units[2] = {unit_for(split.largest[row]), unit_for(split.largest[row + 8])};
#pragma unroll
    for (int i = 0; i < 4 * COUNT; i++) {
        float unit = row_units[i % 4 / 2] * unit_for(of_columns[i / 4 * 8 + i % 2]);
        c[i / 4][i % 4] = fmaf(sums[i / 4][i % 4], unit, c[i / 4][i % 4]);
    }
    pairs.template move<true>(c);
}

/* Undoes the units, and stores a warp's COUNT pieces of 16 x 8 that start at (top, left) and run to
 * the right. Both instructions leave a thread two neighbours of each, and the two 8 rows down. */
template <int COUNT>
__device__ __forceinline__ void store_pieces(const gemm_call &p, const Split &split,
                                             const float (&sums)[COUNT][4], int top, int left) {
    int row = top + (int)(threadIdx.x % 32 / 4), col = left + (int)(threadIdx.x % 4 * 2);
    int right = left + 8 * COUNT;
    if (top + 16 <= p.m && right <= p.n && (right <= p.skip_from || left >= p.skip_to) &&
        p.c_stride % 2 == 0 && (uintptr_t)p.d_c % sizeof(float2) == 0)
        store_pairs<COUNT, true>(p, split, sums, row, col);
    else store_pairs<COUNT, false>(p, split, sums, row, col);
}

} // namespace gemm
