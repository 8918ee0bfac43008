/* From a trial, as a lab's settings have it, to the flags of one problem. */
#pragma once

#include "../labs.h"

/* Adds the flags to a lab's command, with what stands in braces filled in from the seed. An input
 * that labgrade writes goes into `scratch`. Returns the problem as a student should read it. */
const char *add_problem(word_list *command, const lab_task *task, const char *trial, uint64_t seed,
                        const char *scratch);
