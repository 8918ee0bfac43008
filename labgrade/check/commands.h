/* What the commands that take a student's files share with labgrade check. */
#pragma once

#include "../command.h"
#include "score.h"

/* --seconds, --memory and --weights. */
extern const flag_spec check_flags[];
score_weights read_weights(const lab_flags *flags, const graded_lab *lab);
void read_limits(const command_line *line, const graded_lab *lab, check_setup *setup);

/* With those limits, a scratch folder, and the sandbox if it can start. */
check_setup read_own_setup(const command_line *line, const graded_lab *lab, bool runs_a_source,
                           bool may_use_gpu);

/* The verdict for a terminal, with how to replay a failed trial. */
void print_check(const command_line *line, const lab_task *task, const char *name,
                 const outcome *result);

/* remembered.c. read_task, but a handout around the first file supplies a --variant or a --seed
 * that was left out. */
lab_task read_remembered_task(const command_line *line);
bool is_in_handout(const command_line *line, const graded_lab *lab);

/* Of a result file that has failed: the other task that it is right for, in words; or NULL. */
const char *find_other_task(const lab_task *task, const char *path);
