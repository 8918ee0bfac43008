/* Running the ladder on the device. */
#pragma once

#include "reference.h"

/* A rung may serve reductions, prefixes or both. A student's has neither kernel. */
typedef struct {
    const reduce_kernel *reduction, *scan;
} reduce_rung;

extern const lab_rung reduce_ladder[];

/* Leaves the last kernel's results in `results`, and returns whether any kernel ran. */
bool run_rungs(const lab_session *lab, const reduce_reference *reference, void *results,
               lab_record *record);

/* Says so if the emulator will take long over that. */
void warn_if_slow(lab_session *lab, const reduce_problem *problem);
