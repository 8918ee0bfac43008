/* One trial: a lab makes fresh inputs, the solution's process answers, and the lab judges. labgrade
 * stands between the two, so neither has to trust the other. */
#pragma once

#include "check.h"

typedef struct {
    enum { TRIAL_RIGHT, TRIAL_WRONG, TRIAL_BROKE } verdict; /* BROKE: no answer came */
    const char *summary, *detail;
    const char *findings; /* the checker's text, or NULL */
    bool has_faults, has_launched;
    bool has_crashed; /* on the emulator, which caught the signal and said where */
    double ms;        /* of the last call */
} trial_result;

/* Waits for a new worker's first word. */
trial_result greet_worker(process *worker);

trial_result run_trial(const lab_task *task, const char *scratch, const char *trial,
                       process *worker);

/* The ladder's own times for such a trial. Returns how many; a handout has no ladder. */
int time_ladder(const lab_task *task, const check_setup *setup, const char *trial,
                rung_time *times);
