/* The stages that a student's source goes through. */
#pragma once

#include "program.h"

outcome check_source(const lab_task *task, const check_setup *setup, handed_files handed);

/* Adds to the task's flags the rule or the parameters that the student has chosen. That build must
 * be there. */
void apply_choices(solution *source, build_kind kind, handed_files handed, outcome *result);
