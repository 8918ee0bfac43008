/* Calling a student's `solve`, here or in another process.
 *
 * labgrade keeps student code out of the process that judges it. It starts a lab with
 * LAB_SOLUTION_FD naming a socket, and the starter's calls then go out through that: a
 * solution_shape and the inputs one way, the output the other. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SOLUTION_VARIABLE "LAB_SOLUTION_FD"

enum { SOLUTION_INPUTS = 8, SOLUTION_OUTPUTS = 4, SOLUTION_WHOLES = 8, SOLUTION_REALS = 4 };

typedef struct {
    uint64_t out_bytes, in_bytes[SOLUTION_INPUTS]; /* an input of 0 bytes is NULL */
    int64_t whole[SOLUTION_WHOLES];
    double real[SOLUTION_REALS];
    uint64_t more_out_bytes[SOLUTION_OUTPUTS - 1]; /* only an exercise has several outputs */
} solution_shape;

static inline uint64_t *solution_out_bytes(solution_shape *shape, int output) {
    return output ? &shape->more_out_bytes[output - 1] : &shape->out_bytes;
}

static inline uint64_t solution_in_total(const solution_shape *shape) {
    uint64_t bytes = 0;
    for (int i = 0; i < SOLUTION_INPUTS; i++) bytes += shape->in_bytes[i];
    return bytes;
}

static inline uint64_t solution_out_total(const solution_shape *shape) {
    uint64_t bytes = shape->out_bytes;
    for (int i = 0; i < SOLUTION_OUTPUTS - 1; i++) bytes += shape->more_out_bytes[i];
    return bytes;
}

typedef struct {
    solution_shape shape;
    void *d_out;
    const void *d_in[SOLUTION_INPUTS];
    void *d_more_out[SOLUTION_OUTPUTS - 1];
} solution_call;

/* Each lab's adapter.c spreads the call over the parameters of its own `solve`. */
int solution_adapter(const solution_call *call);

/* Returns CUDA's status. */
int solution_run(const solution_call *call);

bool solution_is_remote(void);

#ifdef __cplusplus
}
#endif
