/* What the trials of a solution showed, and what follows for its results stage. */
#pragma once

#include "method.h"

typedef struct {
    int planned, right;
    bool has_failed, has_varied;
    bool repeats_itself; /* two problems of one size got the same answer */
    trial_result first_failure;

    trial_result checked;  /* the first with a fault, or else the last of the checked trials */
    trial_result measured; /* of the plan's `measured` */
    method_verdict method;
} evidence;

/* Counts a trial of the results. `before` is the one before it, or NULL. */
void note_trial(evidence *seen, const trial_result *trial, const trial_result *before);

/* Fills in the results stage, with the cause in its headline, and how near a wrong one came. */
void conclude_results(const solution *source, const evidence *seen, outcome *result);
