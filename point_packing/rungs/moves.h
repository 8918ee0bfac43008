/* A random local search, for the host and the device alike: move one point, and keep the
 * move unless the score falls. Only one sum here rounds, so both make exactly the same moves. */
#pragma once

#include <math.h>
#include <stdint.h>

#if defined(__CUDACC__) || defined(__CUEMU__)
#define EVERYWHERE static __host__ __device__ inline
#else
#define EVERYWHERE static inline
#endif

/* Output i of SplitMix64, as in docs/reference.md. */
EVERYWHERE uint64_t split_mix(uint64_t state, uint64_t i) {
    uint64_t z = state + 0x9E3779B97F4A7C15U * (i + 1);
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return z ^ z >> 31;
}

/* Stream 0 is the start, and search k has stream k + 1. */
EVERYWHERE uint64_t step_bits(uint64_t seed, int config, int64_t step) {
    return split_mix(split_mix(seed, (uint64_t)config + 1), (uint64_t)step);
}

typedef struct {
    int point;
    float dx, dy;
} packing_move;

/* The reach is one of 1/2, 1/4 ... 1/256, so that there are both leaps and nudges. */
EVERYWHERE packing_move choose_move(uint64_t bits, int points) {
    float unit = 0x1p-16F / (float)(1 << (bits >> 32 & 7));
    packing_move move = {(int)((bits >> 40) * (uint64_t)points >> 24),
                         (float)((int)(bits & 0xFFFF) - 0x8000) * unit,
                         (float)((int)(bits >> 16 & 0xFFFF) - 0x8000) * unit};
    return move;
}

EVERYWHERE float moved(float coordinate, float by) { return fminf(fmaxf(coordinate + by, 0), 1); }
