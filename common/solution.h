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

enum { SOLUTION_INPUTS = 2 };

typedef struct {
    uint64_t out_bytes, in_bytes[SOLUTION_INPUTS]; /* an input of 0 bytes is NULL */
    int64_t whole[4];
    double real[3];
} solution_shape;

typedef struct {
    solution_shape shape;
    void *d_out;
    const void *d_in[SOLUTION_INPUTS];
} solution_call;

/* Each lab's adapter.c spreads the call over the parameters of its own `solve`. */
int solution_adapter(const solution_call *call);

/* Returns CUDA's status. */
int solution_run(const solution_call *call);

bool solution_is_remote(void);

#ifdef __cplusplus
}
#endif
