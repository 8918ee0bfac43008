/* The C interface between the inverse's driver and its kernels. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    bool f64; /* the elements are doubles, not floats */
    int n;
    void *d_matrix; /* row-major; its inverse replaces it */
    void *d_scratch;
} inverse_call;

/* `run` returns CUDA's status. A zero pivot leaves values that are not finite. */
typedef struct {
    size_t (*scratch_bytes)(size_t n, bool f64);
    int (*run)(const inverse_call *call);
} inverse_kernel;

extern const inverse_kernel two_pass_kernel, textbook_kernel, in_place_kernel, tuned_kernel;

/* Rungs 1 to 3 in each precision. driver/ladder.c chooses between the two. */
int two_pass_f32(const inverse_call *call), two_pass_f64(const inverse_call *call);
int textbook_f32(const inverse_call *call), textbook_f64(const inverse_call *call);
int in_place_f32(const inverse_call *call), in_place_f64(const inverse_call *call);

/* How `tuned` cuts up the work. Tests shrink these to reach every path with small matrices. */
typedef struct {
    int panel_threads; /* the most in a block: a multiple of 32, up to 512 */
    int cluster;       /* the blocks that may share a panel, up to 8, where the card can do that */
    int outer_width;   /* the columns of a band: a multiple of 32, up to 256 */
    int look_ahead_from; /* the least n that uses two streams */
} inverse_tuning;

int tuned_inverse(const inverse_call *call, inverse_tuning tuning);

/* A student's solution. */
int solve(const float *d_a, float *d_x, int n);

static inline size_t element_bytes(bool f64) { return f64 ? sizeof(double) : sizeof(float); }

#ifdef __cplusplus
}
#endif
