/* Where a student's code is compiled and run. docs/labgrade.md lists what it can and cannot do. */
#pragma once

#include "gpu.h"
#include "process.h"

enum { MOST_COMPILED_BYTES = 64 << 20 }; /* in each file that a compiler writes */

typedef struct {
    bool uses_bubblewrap;
    const char *user; /* to become, without bubblewrap; or NULL */
    word_list hidden; /* folders that stay unseen even if they lie among the system's */
} sandbox;

typedef enum { FOR_COMPILER, FOR_EMULATOR, FOR_GPU } sandbox_purpose;

/* Why bubblewrap cannot start here, or NULL if it can. */
const char *sandbox_obstacle(void);

/* Makes a folder for the sandbox, and gives it to its user. */
void sandbox_make_folder(const sandbox *box, const char *path);

/* Runs the plan's command in its folder, which only a compiler may write to. */
process *sandbox_start(const sandbox *box, sandbox_purpose purpose, const gpu_card *card,
                       process_plan plan);
