/* Judging one submission. A fault of the machine ends the process with EXIT_CANNOT. */
#pragma once

#include "outcome.h"
#include "sandbox.h"

enum { USUAL_SECONDS = 10, USUAL_MEMORY_MIB = 512, MOST_SOURCE_BYTES = 1 << 20 };

typedef struct {
    sandbox box;
    gpu_card card;
    int device;
    double seconds, memory_mib; /* for each trial */
    const char *scratch;
} check_setup;

bool is_source(const char *path);

/* `name` is what the student called the file. */
outcome check_source(const lab_task *task, const check_setup *setup, const char *path,
                     const char *name);
outcome check_result_file(const lab_task *task, const char *path, const char *name);

/* Whether the file is right for the task. */
bool result_fits(const lab_task *task, const char *path);

/* Of a file of numbers. Any other has none that is known. */
sketch sketch_file(const char *path);
