/* Floats as pairs of halves, laid out for tensor cores.
 *
 * Tensor cores multiply halves: 16-bit floats, which keep 11 bits of a float's 24. But
 * x = high + low / 2^11 keeps 23, where high is the half nearest to x, and low is the half nearest
 * to 2^11 times what is left. Then
 *
 *     a b = a.high b.high + (a.high b.low + a.low b.high) / 2^11
 *
 * up to a term as small as a few roundings. The part in brackets is called the correction.
 *
 * Halves end at 65,504, so each line (a row of A or a column of B) is first multiplied by a power
 * of two that brings its largest value between 2^14 and 2^15. */
#pragma once

#include "gemm.h"
#include "launch.cuh"

namespace gemm {

constexpr int TILE_LINES = 128, TILE_DEPTH = 32, CHUNK_DEPTH = 8;
constexpr int HIGH = 0, LOW = TILE_DEPTH / CHUNK_DEPTH, LINE_CHUNKS = 2 * LOW;
constexpr float LINE_SCALE = 0x1p14f, LOW_SCALE = 0x1p11f;

/* 32 values of k for 128 lines. A line is 8 chunks of 8 halves: its high parts, then its low ones.
 * Past the edges of the matrix they are 0. */
struct Tile {
    uint4 chunks[TILE_LINES * LINE_CHUNKS];

    /* A line is as wide as shared memory, so one chunk of 8 lines would lie in the same banks. The
     * exclusive or spreads them over all banks. Hopper knows this order as the 128-byte swizzle. */
    static __host__ __device__ unsigned place(unsigned line, unsigned chunk) {
        return line * LINE_CHUNKS + (chunk ^ line % LINE_CHUNKS);
    }
};

/* What the split finds out about a line. guard.cuh draws the conclusions. */
struct alignas(8) Line {
    float unit;   /* the largest power of two that is no larger than its largest value */
    float norm;   /* the sum of its magnitudes, in units; not finite if a value is not */
    int has_tiny; /* a value other than 0 is under TINY units, and so has lost bits */
    int nonzeros;
    int first, last; /* the chunks between which those lie */
};
constexpr float TINY = 0x1p-27f;

/* C is vouched for, or else repaired, in patches of half a tile. */
constexpr int PATCH_ROWS = TILE_LINES / 2;

/* A call with both operands in the workspace. A's bands of 128 lines come first, and then B's. */
struct Split {
    gemm_call call;
    int a_bands, b_bands, steps;
    Tile *tiles; /* `steps` for each band */
    Line *lines;
    int *doubts; /* for each patch, whether the tensor cores left it to the FP32 units */

    __device__ Tile *band(int index) const { return tiles + (size_t)index * steps; }
    __device__ Line row(int i) const { return lines[i]; }
    __device__ Line column(int j) const { return lines[a_bands * TILE_LINES + j]; }
    __device__ int &doubt(int top, int left) const {
        return doubts[(size_t)(top / PATCH_ROWS) * b_bands + left / TILE_LINES];
    }
    __device__ bool skips(int left) const {
        return left >= call.skip_from && min(left + TILE_LINES, call.n) <= call.skip_to;
    }
};

/* 0 if the card does not say. */
inline int card_attribute(cudaDeviceAttr which) {
    int device, value;
    if (cudaGetDevice(&device) || cudaDeviceGetAttribute(&value, which, device)) return 0;
    return value;
}

/* The three launches of a product: the split, either rung, and the repair. */
int split_operands(const gemm_call &call, void *d_workspace, Split *split);
int multiply_by_mma(const Split &split);
int multiply_by_wgmma(const Split &split);
int repair(const Split &split);

const char *mma_obstacle();
const char *wgmma_obstacle();

} // namespace gemm
