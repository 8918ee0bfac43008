#include "random.h"

static uint64_t splitmix(uint64_t state, uint64_t i) {
    uint64_t z = state + 0x9E3779B97F4A7C15U * (i + 1);
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31);
}

uint64_t random_bits(uint64_t seed, uint64_t stream, uint64_t i) {
    return splitmix(splitmix(seed, stream), i);
}

/* 0.5 keeps zero out of [-a, a]. */
static double unit_of(uint64_t bits) { return ((double)(bits >> 40) + 0.5) / 0x1p24; }

double random_unit(uint64_t seed, uint64_t stream, uint64_t i) {
    return unit_of(random_bits(seed, stream, i));
}

/* The Makefile turns contraction off: a fused multiply-add here would change the last bit. */
static float scale(uint64_t bits, lab_range range) {
    return (float)(range.low + (range.high - range.low) * unit_of(bits));
}

float random_uniform(uint64_t seed, uint64_t stream, uint64_t i, lab_range range) {
    return scale(random_bits(seed, stream, i), range);
}

void random_fill(float *values, size_t count, uint64_t seed, uint64_t stream, lab_range range) {
    uint64_t state = splitmix(seed, stream);
#ifdef _OPENMP
#pragma omp parallel for if (count > 1 << 22)
#endif
    for (size_t i = 0; i < count; i++) values[i] = scale(splitmix(state, i), range);
}
