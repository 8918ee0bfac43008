/* One bit a cell.
 *
 * A row is a run of groups, each 128 columns in four words. The columns are dealt out to the words
 * in turn: bit i of word k is column 4i + k. So the left neighbours of word 2 are simply word 1,
 * and only words 0 and 3 need a shift.
 *
 * Each row has GHOSTS extra columns on either side. On a torus they are copies from the far side,
 * and beside a dead edge they are empty. That lets a kernel ignore where a row ends. */
#pragma once

#include "cuda_try.h"
#include "life.h"

constexpr int GHOSTS = 8, GROUP = 128;

struct alignas(16) Group {
    uint32_t word[4];
};

/* For x from -GHOSTS on. */
__device__ inline int word_of(int x) { return (x + GHOSTS) / GROUP * 4 + (x + GHOSTS) % 4; }
__device__ inline int bit_of(int x) { return (x + GHOSTS) % GROUP / 4; }
__device__ inline int column_of(int word, int bit) {
    return word / 4 * GROUP + 4 * bit + word % 4 - GHOSTS;
}

/* The bits of a word whose columns are left of x. */
__device__ inline uint32_t bits_before(int word, int x) {
    int count = (x - column_of(word, 0) + 3) / 4;
    return count <= 0 ? 0 : count >= 32 ? ~0U : (1U << count) - 1;
}

__device__ inline uint32_t bits_inside(int word, int width) {
    return bits_before(word, width) & ~bits_before(word, 0);
}

/* Fills the ghost columns of a torus. Beside a dead edge they are empty already. */
int refresh_ghosts(const life_call &call);
