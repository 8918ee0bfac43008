/* --trace: a scheme drawn step by step as it runs. Each input has a column. */
#pragma once

#include "problem.h"

enum { MOST_TRACED = 32 };

typedef struct {
    const reduce_problem *problem;
    FILE *out;
    int width;      /* of a column */
    size_t span;    /* inputs behind each value of the last row */
    uint64_t steps; /* drawn so far */
} trace;

trace trace_begin(FILE *out, const reduce_problem *problem);

/* A cascade's level: each of `values` now stands for `span` inputs. */
void trace_groups(trace *t, const void *values, size_t span, uint64_t steps);

/* A step of `part`: the shifted vector before it, and the result after it. */
void trace_shift(trace *t, const void *values, size_t shift);
void trace_step(trace *t, const void *values, uint64_t steps);
