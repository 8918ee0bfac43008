/* The search for a pivot among values that a block holds in registers. */
#pragma once

#include "mailbox.cuh"

constexpr unsigned WHOLE_WARP = 0xFFFFFFFF;

/* A key sorts by magnitude, to 1 part in 2^15 at worst, and then by the lowest index below 32.
 * A row that cannot be the pivot has the key 0. An instruction holds only one constant, the index,
 * so the mask is kept where the compiler cannot see its value. */
static __constant__ unsigned KEY_MASK = 0x8000001F;
static __device__ unsigned key_of(unsigned bits, unsigned index) {
    return (bits | KEY_MASK) ^ index;
}

/* Raises `key` to row r's, if that row's bit is set. The compiler's own code is thrice as long. */
static __device__ __forceinline__ void offer(unsigned &key, unsigned bits, unsigned unused,
                                             unsigned r) {
#ifdef __CUEMU__
    if (unused >> r & 1) key = max(key, key_of(bits, r));
#else
    asm("{ .reg .pred may; .reg .b32 bit, own; and.b32 bit, %2, %3; setp.ne.u32 may, bit, 0;"
        "lop3.b32 own, %1, %5, %4, 0x56; @may max.u32 %0, %0, own; }"
        : "+r"(key)
        : "r"(bits), "r"(unused), "r"(1U << r), "r"(r), "r"(KEY_MASK));
#endif
}

inline __device__ unsigned largest_in_warp(unsigned key) {
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(WHOLE_WARP, key);
#else
    for (int gap = WARP / 2; gap > 0; gap /= 2)
        key = max(key, __shfl_xor_sync(WHOLE_WARP, key, gap));
    return key;
#endif
}

/* A search has two halves, so that other work can hide the wait between them. In the first, each
 * warp posts its best key, with the warp's number for an index. The result is the thread's own key,
 * or 0 if an earlier lane has posted the same. */
template <class Real, int ROWS>
static __device__ __forceinline__ unsigned post_key(const Share<Real, ROWS> &column,
                                                    unsigned unused, unsigned (&of_warps)[WARP]) {
    unsigned halves[2] = {}, lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
#pragma unroll
    for (int r = 0; r < ROWS; r++) offer(halves[r % 2], top_bits(column.v[r]), unused, r);
    unsigned key = max(halves[0], halves[1]), mine = (key | 31) - warp;
    unsigned best = largest_in_warp(mine), equals = __ballot_sync(WHOLE_WARP, mine == best);
    if (lane == 0) of_warps[warp] = best;
    return equals & ((1U << lane) - 1) ? 0 : key;
}

/* In one thread, which of its rows is the pivot. In the others, ROWS. */
template <int ROWS>
__device__ __forceinline__ unsigned winning_row(unsigned key, const unsigned (&of_warps)[WARP]) {
    unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    __syncthreads(); /* every warp has posted its best */
    unsigned best =
        ROWS == 1 ? of_warps[0] : largest_in_warp(lane < blockDim.x / WARP ? of_warps[lane] : 0);
    return (key | 31) - warp == best ? ~key % 32 : ROWS;
}
