/* Running the ladder on the device. */
#pragma once

#include "reference.h"

/* A rung may serve reductions, prefixes or both. A student's has neither kernel. */
typedef struct {
    const reduce_kernel *reduction, *scan;
} reduce_rung;

extern const lab_rung reduce_ladder[];

/* Leaves the last kernel's results in `results`, and returns whether any kernel ran.
 * `student_depth` sets the tolerance of the starter. */
bool run_rungs(const lab_session *lab, const reduce_reference *reference, size_t student_depth,
               void *results, lab_record *record);

/* Drops the rungs that are for the other kind of problem, unless they were asked for by name. */
uint64_t rungs_for(const lab_session *lab, uint64_t asked, const reduce_problem *problem);
