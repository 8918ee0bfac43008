/* What the kernels of one call did, in the terms that a lab states its method in. Only the launches
 * that lead to the result count. docs/grading-settings.md defines each measure. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* All but the threads, the blocks and the fold are counts for each 4-byte word of the problem: its
 * inputs or its result, whichever is larger. */
enum {
    MEASURE_WORK,
    MEASURE_DOWNLOADED,
    MEASURE_UPLOADED,
    MEASURE_THREADS,
    MEASURE_LONGEST,
    MEASURE_BLOCKS,
    MEASURE_ATOMICS,
    MEASURE_GLOBAL_ATOMICS,
    MEASURE_CONTENDED,
    MEASURE_LOADS,
    MEASURE_UNSHARED,
    MEASURE_FOLD,
    MEASURES
};

/* These are weak, as only a program that is built for the checker has them. */
__attribute__((weak)) void cuemu_begin_measuring(void);
__attribute__((weak)) void cuemu_end_measuring(const void *const *d_results, int results,
                                               size_t result_bytes, size_t input_bytes,
                                               double *measures);

#ifdef __cplusplus
}
#endif
