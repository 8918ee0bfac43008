/* Random inputs that are the same on every machine. Element i depends only on the seed, the stream
 * and i, so arrays can be filled in parallel. docs/reference.md gives the formulas. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    double low, high;
} lab_range;

uint64_t random_bits(uint64_t seed, uint64_t stream, uint64_t i);
double random_unit(uint64_t seed, uint64_t stream, uint64_t i); /* between 0 and 1 */
float random_uniform(uint64_t seed, uint64_t stream, uint64_t i, lab_range range);
void random_fill(float *values, size_t count, uint64_t seed, uint64_t stream, lab_range range);

#ifdef __cplusplus
}
#endif
