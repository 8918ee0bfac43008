/* Grading as a Slurm job array. The nodes write to the same store as a local run. */
#pragma once

#include "store.h"

/* Leaves the jobs' logs in `logs`. Returns what Slurm's own logs say, or NULL. */
const char *grade_on_slurm(const grading *run, const grading_job *jobs, size_t count,
                           const char *logs, const lab_flags *flags);
