/* Cells as bits.
 *
 * A row is a run of groups, each 128 columns in four words. The columns are dealt out to the words
 * in turn: bit i of word k is column 4i + k. So the left neighbours of word 2 are simply word 1,
 * and only words 0 and 3 need a shift.
 *
 * With more than two states, a row has several such runs, one after another. They are its planes:
 * plane p holds bit p of every cell's state.
 *
 * Each row has ghost columns: a whole group on the left, and at least MOST_RADIUS on the right. On
 * a torus they stand for the far side, and beside a dead edge they are empty. That lets a kernel
 * ignore where a row ends. */
#pragma once

#include "../life.h"
#include "cuda_try.h"

constexpr int GROUP = 128, MOST_PLANES = 8;

struct alignas(16) Group {
    uint32_t word[4];
};

__host__ __device__ inline int groups_a_row(int width) {
    return blocks_for(GROUP + width + MOST_RADIUS, GROUP);
}

/* For x from -GROUP on. */
__device__ inline int word_of(int x) { return (x + GROUP) / GROUP * 4 + (x & 3); }
__device__ inline int bit_of(int x) { return (x + GROUP) % GROUP / 4; }
__device__ inline int column_of(int word, int bit) {
    return (word / 4 - 1) * GROUP + 4 * bit + word % 4;
}

/* Where a torus is made of whole groups, its ghosts need no copying: a kernel reads the group on
 * the far side in their place. */
__host__ __device__ inline bool wraps_by_groups(const life_call &call) {
    return call.torus && call.cells.size.width % GROUP == 0;
}

__device__ inline int group_to_read(int group, int groups, bool wraps) {
    return !wraps ? group : group == 0 ? groups - 2 : group == groups - 1 ? 1 : group;
}

/* The bits of a word whose columns are left of x. */
__device__ inline uint32_t bits_before(int word, int x) {
    int count = (x - column_of(word, 0) + 3) / 4;
    return count <= 0 ? 0 : count >= 32 ? ~0U : (1U << count) - 1;
}

__device__ inline uint32_t bits_inside(int word, int width) {
    return bits_before(word, width) & ~bits_before(word, 0);
}

__device__ inline Group columns_inside(int group, int width) {
    Group inside;
#pragma unroll
    for (int k = 0; k < 4; k++) inside.word[k] = bits_inside(4 * group + k, width);
    return inside;
}

/* Any function of three bits, for 32 cells in one instruction. Bit 4a + 2b + c of TABLE is its
 * value. */
template <int TABLE> __device__ inline uint32_t logic(uint32_t a, uint32_t b, uint32_t c) {
    uint32_t result = 0;
#ifdef __CUDA_ARCH__
    asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(a), "r"(b), "r"(c), "n"(TABLE));
#else
    auto by_c = [c](int pair) { return (pair & 2 ? c : 0) | (pair & 1 ? ~c : 0); };
    result = (a & b & by_c(TABLE >> 6)) | (a & ~b & by_c(TABLE >> 4)) |
             (~a & b & by_c(TABLE >> 2)) | (~a & ~b & by_c(TABLE));
#endif
    return result;
}

/* CHOOSE is a ? b : c, and BORROW is whether a - b - c is negative. */
constexpr int ODD = 0x96, MAJORITY = 0xE8, CHOOSE = 0xCA, BORROW = 0x8E;

/* Fills the ghosts of a torus, as far out as that many generations will look. Beside a dead edge
 * they are empty already. */
int refresh_ghosts(const life_call &call, int generations);
