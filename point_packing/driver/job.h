/* Running the ladder. A search is timed by what it finds, so the common runner does not fit. */
#pragma once

#include "search.h"

/* From the flags. What was not given is 0, -1 for `steps`, and NaN for `seconds` and `target`. */
typedef struct {
    int points, configs;
    const double *start;
    int64_t steps;
    double seconds, target;
    const char *input; /* the file that `start` comes from, or NULL */
} packing_options;

/* Only the last rung gets an open-ended search, so that a time limit is about the whole run's. */
packing_task task_for(const lab_session *lab, const packing_options *options, const lab_rung *rung,
                      bool is_last);

void describe_options(const packing_options *options, lab_record *record);

/* Dies unless every rung that was asked for fits. */
void require_room(const lab_session *lab, const packing_options *options);

/* Fills `runs` with those that were not skipped, and returns their count. The caller frees each
 * one's gains. */
int run_searches(const lab_session *lab, const packing_options *options, packing_run *runs,
                 lab_record *record);
