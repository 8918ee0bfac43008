/* A student's own solution, built to be run one problem at a time. Each `make` of a handout but
 * `check` and `submit` goes through this. */
#pragma once

#include "../check/trial.h"
#include "../command.h"

typedef struct {
    check_setup setup;
    handed_files handed;
    solution source;
} session;

/* From a command's LAB FILE... and its flags. Nothing is built yet. */
session *open_session(const command_line *line, bool may_use_gpu);

/* The GPU's if there is one, and otherwise the emulator's. */
build_kind usual_build(const session *own);

/* Returns the compiler's complaint, or NULL. */
const char *build_session(session *own, build_kind kind);

/* The lab's flags for SIZE, such as "--size 40x30". */
const char *size_flags(const graded_lab *lab, const char *size);

/* A runner that times each call: on the GPU, or else as an estimate for `card`, which may be NULL.
 * The second also profiles. Returns the compiler's complaint, or NULL. */
const char *begin_timing(session *own, const char *card, runner *with, const char **device);

/* Its total_ms is that of a run after a warm-up. */
trial_result time_case(runner *with, const char *flags, uint64_t seed);

/* The first rows and columns of a result in a .npy file, as text. */
const char *corner_of(const char *path);

/* debug.c. Returns gdb's exit code. */
int debug_case(session *own, const char *flags);
