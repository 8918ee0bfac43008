/* Judging one submission. A fault of the machine ends the process with EXIT_CANNOT. */
#pragma once

#include "gather.h"
#include "outcome.h"
#include "sandbox.h"

enum { USUAL_SECONDS = 10, USUAL_MEMORY_MIB = 512 };

typedef struct {
    sandbox box;
    gpu_card card;
    int device;
    double seconds, memory_mib; /* for each trial */
    const char *scratch;
} check_setup;

/* The first file's name says whether it is a source or a result. */
outcome check_submission(const lab_task *task, const check_setup *setup, handed_files handed);

/* Whether a result file is right for the task, and whether it could be at all. */
bool result_fits(const lab_task *task, const char *path);
bool result_has_shape(const lab_task *task, const char *path);

/* Of a file of numbers. Any other has none that is known. */
sketch sketch_file(const char *path);
