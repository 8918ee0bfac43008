/* What the kernels of one call did, in the terms that a lab states its method in. Only the launches
 * that lead to the result count. docs/grading-settings.md defines each measure. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* All but the threads and the blocks are counts of 4-byte words, for each word of the problem: its
 * inputs or its result, whichever is larger. */
enum {
    MEASURE_WORK,
    MEASURE_DOWNLOADED,
    MEASURE_UPLOADED,
    MEASURE_THREADS,
    MEASURE_LONGEST,
    MEASURE_BLOCKS,
    MEASURE_ATOMICS,
    MEASURE_UNSHARED,
    MEASURE_SERIAL,
    MEASURES
};

/* These are weak, as only a program that is built for the checker has them. */
__attribute__((weak)) void cuemu_begin_measuring(void);
__attribute__((weak)) void cuemu_end_measuring(const void *d_result, size_t result_bytes,
                                               size_t input_bytes, double *measures);

#ifdef __cplusplus
}
#endif
