/* A student's source as a program of its own, linked with worker/worker.cu. */
#pragma once

#include "../plan.h"
#include "../worker/protocol.h"
#include "files.h"

typedef enum { BUILD_EMULATOR, BUILD_CHECKER, BUILD_GPU } build_kind;

typedef struct {
    lab_task task;
    trial_plan plan;
    const check_setup *setup;
    placed_files placed;

    /* The first build that succeeds settles these. */
    uint64_t linked; /* bit i: file i is in the program */
    bool has_solve, has_main;
    const char *checker_flag; /* one more for cuemu in that build, or NULL */
} solution;

typedef struct {
    stage stage;         /* PASSED with the compiler's warnings, or FAILED with its words */
    bool is_unsupported; /* it uses a part of CUDA that the emulator lacks */
    bool met_a_limit;    /* of labgrade's */
} build_result;

/* Of several sources, it links those that the first one needs. */
build_result solution_build(solution *source, build_kind kind);

/* Its path from the solution's folder. */
const char *solution_program(build_kind kind);

/* Starts it and awaits its greeting. If it has ended instead, that is its own doing. `variable` is
 * one more for its environment, or NULL. */
process *solution_start(const solution *source, build_kind kind, const char *variable,
                        worker_greeting *greeting);

/* Builds and starts a solution that is known to be sound, and dies if that fails too. It comes
 * before any zero that a full disk, a missing compiler or a lost GPU could explain. */
void require_sound_machine(const solution *failed, build_kind kind);
