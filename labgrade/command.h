/* labgrade's command line. */
#pragma once

#include "check/check.h"
#include "flags.h"

enum { MOST_OPERANDS = 4096 };

typedef struct {
    const char *operands[MOST_OPERANDS + 1]; /* NULL after the last */
    lab_flags flags;
    const char *lab_flags; /* what follows --, or NULL */
} command_line;

typedef struct {
    const char *name, *operands, *purpose;
    int least_operands, most_operands;
    bool passes_flags_on;
    const flag_spec *flags[4];
    const char *examples;
    int (*run)(const command_line *line);
} command;

/* All but the first five are in class/ and authoring/, which a handout and a build without its
 * libraries lack. */
extern const command check_command, inputs_command, run_command, report_command, submit_command;
extern const command assign_command __attribute__((weak)), handout_command __attribute__((weak)),
    grade_command __attribute__((weak)), totals_command __attribute__((weak)),
    key_command __attribute__((weak)), gradescope_command __attribute__((weak)),
    autograde_command __attribute__((weak)), part_command __attribute__((weak)),
    new_command __attribute__((weak)), test_command __attribute__((weak));

/* labgrade reference FOLDER WORDS..., which labgrade itself runs for an exercise. */
int run_reference(const char *folder, const char *const *words);

/* Answers --help by itself, and dies on a bad word. argv[0] is the command's name. */
command_line read_command_line(const command *which, int argc, char **argv);

/* --variant and --seed, for the lab of the first operand. */
extern const flag_spec task_flags[];
lab_task read_task(const command_line *line);

/* --backend, --device and --no-sandbox. Reading them looks for the GPU, but not for a sandbox. */
extern const flag_spec machine_flags[];
check_setup read_setup(const command_line *line, bool needs_device);
