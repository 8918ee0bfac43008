/* The C interface between lab 1's driver and its kernels. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { CASCADE, MODIFIED_CASCADE, PARTIAL_SUMS } reduce_algorithm;
typedef enum { SUM, MUL, MAX, MIN, MEAN } reduce_function;

/* mantissa * 2^exponent with 0.5 <= |mantissa| < 1, or two zeros. A product of many numbers leaves
 * the range of any float type, so it carries its own exponent. */
typedef struct {
    float mantissa;
    int64_t exponent;
} scaled;

/* Device memory that a rung keeps between its calls. It is zeroed once, before the first. */
typedef struct {
    void *d_memory;
    size_t bytes;
    unsigned calls;
} reduce_scratch;

typedef struct {
    reduce_algorithm algorithm;
    reduce_function function;
    size_t count;
    const float *d_in; /* aligned as cudaMalloc aligns it, and so is d_out */
    void *d_out;       /* one value, or `count` for PARTIAL_SUMS; `scaled` for MUL, else float */
    reduce_scratch *scratch;
} reduce_call;

typedef struct {
    size_t scratch_bytes;
    size_t depth; /* the most additions that any one value goes through, which sets the tolerance */
} reduce_needs;

/* `needs` looks at neither pointers nor scratch. `run` returns CUDA's status. */
typedef struct {
    reduce_needs (*needs)(const reduce_call *call);
    int (*run)(const reduce_call *call);
} reduce_kernel;

extern const reduce_kernel textbook_kernel, sequential_kernel, coarse_kernel, shuffles_kernel,
    tuned_reduction, blocks_kernel, tuned_scan;

/* A student's solution. */
int solve(const float *d_in, void *d_out, size_t count);

/* The course's k. */
static inline int ceil_log2(size_t count) {
    int k = 0;
    while (k < 64 && ((size_t)1 << k) < count) k++;
    return k;
}

/* The depth of the course's own scheme. */
static inline size_t scheme_depth(reduce_algorithm algorithm, size_t count) {
    return (size_t)ceil_log2(count) * (algorithm == MODIFIED_CASCADE ? 2 : 1);
}

static inline size_t value_bytes(reduce_function function) {
    return function == MUL ? sizeof(scaled) : sizeof(float);
}

#ifdef __cplusplus
}
#endif
