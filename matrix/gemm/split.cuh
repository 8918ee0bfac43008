/* Floats as pairs of halves, laid out for tensor cores.
 *
 * Tensor cores multiply 16-bit floats, which keep 11 bits of a float's 24. But x = high + low keeps
 * 23, with high the nearest half to x and low the nearest half to what is left. Then
 *
 *     a b = a.high b.high + a.high b.low + a.low b.high
 *
 * up to a term as small as one rounding. Halves end at 65,504, so each line (a row of A or a column
 * of B) is first divided by a power of two, its unit, that brings its largest value near 2^14. */
#pragma once

#include "cuda_try.h"
#include "gemm.h"

namespace gemm {

constexpr int TILE_LINES = 128, TILE_DEPTH = 32, CHUNK_DEPTH = 8;
constexpr int HIGH = 0, LOW = TILE_DEPTH / CHUNK_DEPTH, LINE_CHUNKS = 2 * LOW;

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

/* Both operands in the workspace. A's bands of 128 lines come first, and B's follow them. */
struct Split {
    int a_bands, b_bands, steps;
    Tile *tiles;        /* `steps` for each band */
    unsigned *largest;  /* for each line, the bits of its largest magnitude */
    unsigned *is_unfit; /* set if halves cannot stand for these operands */

    __device__ Tile *band(int index) const { return tiles + (size_t)index * steps; }
};

inline __device__ float unit_for(unsigned largest) {
    return largest ? __uint_as_float((largest & 0x7F800000) - (14 << 23)) : 1.0f;
}

/* 0 if the card does not say. */
inline int card_attribute(cudaDeviceAttr which) {
    int device, value;
    if (cudaGetDevice(&device) || cudaDeviceGetAttribute(&value, which, device)) return 0;
    return value;
}

/* Starts the kernels that fill the workspace. */
int split_operands(const gemm_call &call, void *d_workspace, Split *split);

/* The rungs. Each does nothing if the split is unfit. */
int multiply_by_mma(const gemm_call &call, const Split &split);
int multiply_by_wgmma(const gemm_call &call, const Split &split);
const char *mma_obstacle();
const char *wgmma_obstacle();

} // namespace gemm
