/* A student's own choices where a task is open, such as a rule of Life. They stand in a comment or
 * in choices.txt, as the lab's flags. */
#pragma once

#include "check.h"

/* Whether the submission is right if the lab gets these flags. */
typedef bool (*choice_test)(const char *flags, void *context);

/* The instructor's flags for the lab, and then the student's. A value that is written without its
 * flag counts only if the submission is right for it. What was chosen goes into a flag. */
const char *settle_choices(const lab_task *task, const check_setup *setup, handed_files handed,
                           choice_test is_right, void *context, outcome *result);
