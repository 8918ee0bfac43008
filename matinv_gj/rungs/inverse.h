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
typedef struct inverse_kernel {
    size_t (*scratch_bytes)(size_t n, bool f64);
    int (*run)(const inverse_call *call);
    const struct inverse_kernel *leaner; /* runs instead if the scratch does not fit, or is NULL */
} inverse_kernel;

extern const inverse_kernel two_pass_kernel, textbook_kernel, in_place_kernel, tuned_kernel;

/* Rungs 1 to 3 in each precision. driver/ladder.c chooses between the two. */
int two_pass_f32(const inverse_call *call), two_pass_f64(const inverse_call *call);
int textbook_f32(const inverse_call *call), textbook_f64(const inverse_call *call);
int in_place_f32(const inverse_call *call), in_place_f64(const inverse_call *call);

/* How `tuned` cuts up the work. Tests shrink these to reach every path with small matrices. */
typedef struct {
    int panel_threads; /* the most in a block: a multiple of 32 */
    int panel_blocks;  /* the most in a panel, all of which the card can run at once */
    int band_width;    /* in columns */
    bool takes_turns;  /* a panel's blocks run one after another, as they must on the emulator */
} inverse_tuning;

size_t tuned_scratch_bytes(size_t n, bool f64, inverse_tuning tuning);
int tuned_inverse(const inverse_call *call, inverse_tuning tuning);

/* A student's solution. */
int solve(const float *d_a, float *d_x, int n);

static inline size_t element_bytes(bool f64) { return f64 ? sizeof(double) : sizeof(float); }

#ifdef __cplusplus
}
#endif
