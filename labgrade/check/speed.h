/* What a GPU adds to the emulator's verdict. */
#pragma once

#include "trial.h"

/* The small and the large trials, up to the first that fails. Returns that one, or the last. */
trial_result try_on_gpu(const solution *source);

/* For a solution that has passed: repeats its trials on the card, and times it. */
void run_speed_stage(const solution *source, outcome *result);
