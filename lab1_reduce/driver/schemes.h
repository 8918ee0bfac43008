/* The course's algorithms on one CPU thread, in float32, counting their work as they go. */
#pragma once

#include "problem.h"
#include "trace.h"

typedef struct {
    uint64_t operations;
    uint64_t steps;      /* rounds in which every operation could run at once */
    uint64_t processors; /* the most operations in any one step */
    double ms;
} work_count;

/* `out` is laid out like reduce_call's d_out. */
work_count run_serial(const reduce_problem *problem, void *out);

/* The problem's own scheme. `drawing` may be NULL. */
work_count run_parallel(const reduce_problem *problem, void *out, trace *drawing);

/* What run_parallel allocates. */
double parallel_bytes(const reduce_problem *problem);
