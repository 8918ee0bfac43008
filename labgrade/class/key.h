#pragma once

#include "../labs.h"

/* Runs one of the lab's own rungs on the task, checked against the CPU, with these further flags.
 * Returns the lab's JSON, or dies. */
const char *compute_answer(const lab_task *task, const char *const *flags);
