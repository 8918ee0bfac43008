/* A student's source as a program of its own, linked with worker/worker.cu. */
#pragma once

#include "check.h"

typedef enum { BUILD_EMULATOR, BUILD_CHECKER, BUILD_GPU } build_kind;

typedef struct {
    const lab_task *task;
    const check_setup *setup;
    const char *folder, *file;
} solution;

/* Copies the text into a folder that holds nothing else. */
solution solution_place(const lab_task *task, const check_setup *setup, const char *name,
                        const char *text, size_t size);

/* Says PASSED, or FAILED with the compiler's words. */
stage solution_build(const solution *source, build_kind kind);

process *solution_start(const solution *source, build_kind kind);

/* Builds and starts a solution that is known to be sound, and dies if that fails too. It comes
 * before any zero that a full disk, a missing compiler or a lost GPU could explain. */
void require_sound_machine(const solution *failed, build_kind kind);
