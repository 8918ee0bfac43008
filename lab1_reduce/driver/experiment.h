/* The course's experiment: the serial algorithm against the parallel one, both on one CPU thread.
 */
#pragma once

#include "reference.h"

/* What run_experiment allocates. */
double experiment_bytes(const reduce_problem *problem);

/* `results` has room for the problem's results, and is overwritten. */
void run_experiment(const reduce_reference *reference, void *results, lab_record *record);
