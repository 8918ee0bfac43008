/* What the shapes of a trial's launches explain. Each is NULL if it has nothing to say. */
#pragma once

#include "trial.h"

/* The plain emulator knows no lines, so `checked` lends them. It may be NULL. The line is added to
 * the outcome's findings. */
const char *describe_refusal(outcome *result, const solution *source, const trial_result *failed,
                             const trial_result *checked);
const char *describe_short_grid(outcome *result, const solution *source, const trial_result *failed,
                                const trial_result *checked);
/* `smaller` is a trial of another size that was right. */
const char *describe_fixed_grid(outcome *result, const solution *source, const trial_result *failed,
                                const trial_result *smaller);

bool has_refusal(const trial_result *trial);
