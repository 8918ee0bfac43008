/* A problem on the device: its buffers, and running a rung through the plan. */
#pragma once

#include "kernels.h"
#include "ladder.h"
#include "reference.h"

typedef struct {
    const lab_session *lab;
    const mat_problem *problem;
    const mat_reference *reference; /* NULL for runs that are only timed */
    float *d_buffers;
    void *d_workspace; /* of the rung that is running, if it uses its tensor product */
    size_t stride;     /* floats from one buffer to the next */
    float *result;     /* D, from the last rung that ran */
    bool is_first_run;
    const lab_rung *last_rung;
} mat_job;

/* Whether the inputs not yet made, the reference, the result and the device's buffers all fit. */
bool mat_fits(const lab_session *lab, const mat_problem *problem, lab_error *error);

/* What the rung's tensor product needs beside the buffers, or 0 if that product would not run. */
size_t mat_workspace_bytes(const lab_rung *rung, const mat_problem *problem);

/* The multiply-adds of the plan's products, and one for each element of each sum. */
double mat_work(const mat_problem *problem);

mat_job mat_job_open(const lab_session *lab, const mat_problem *problem,
                     const mat_reference *reference);
lab_job mat_job_for_ladder(mat_job *job);
void mat_job_close(mat_job *job);

/* The status of one product of zeros by `rung`: an experiment in what the device will launch. */
int mat_try_launch(const lab_rung *rung, int width, int tile);
