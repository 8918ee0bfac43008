/* The C interface between the driver and the kernels. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { BINS = 256 };

/* Counts how often each byte occurs. The pointers are the device's. Returns CUDA's status. */
typedef int histogram(const uint8_t *d_bytes, size_t count, unsigned *d_bins);

histogram textbook_histogram, tuned_histogram;

#ifdef __cplusplus
}
#endif
