/* Judging one submission. A fault of the machine ends the process with EXIT_CANNOT. */
#pragma once

#include "outcome.h"
#include "sandbox.h"

enum { USUAL_SECONDS = 10, USUAL_MEMORY_MIB = 512 };
enum { MOST_SOURCE_BYTES = 1 << 20, MOST_HANDED_FILES = 64 };

typedef struct {
    sandbox box;
    gpu_card card;
    int device;
    double seconds, memory_mib; /* for each trial */
    const char *scratch;
} check_setup;

typedef struct {
    const char *path;
    const char
        *name; /* the student's, from the first file's folder: "kernels.cuh", "../src/k.cu" */
} handed_file;

/* The first file is the one that is graded. The others are headers, more sources and choices. */
typedef struct {
    const handed_file *files;
    size_t count;
} handed_files;

/* By their names. A companion is a source, a header, or the choices.txt of a student's own rule. */
bool is_source(const char *name);
bool is_companion(const char *name);

/* The first file's name says whether it is a source or a result. */
outcome check_submission(const lab_task *task, const check_setup *setup, handed_files handed);

/* Whether a result file is right for the task, and whether it could be at all. */
bool result_fits(const lab_task *task, const char *path);
bool result_has_shape(const lab_task *task, const char *path);

/* Of a file of numbers. Any other has none that is known. */
sketch sketch_file(const char *path);
