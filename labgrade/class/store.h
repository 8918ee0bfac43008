/* Grading one attempt, and keeping the outcome. Its name holds a hash of all that it depends on, so
 * a later run finds it only if nothing has changed. */
#pragma once

#include "grading.h"
#include "json.h"

typedef struct {
    lab_task task;
    file_list handed;
    const char *store;
} grading_job;

const char *place_in_store(const grading *run, const submission *work, const attempt *tried);

/* What the rubric adds to the task, in words that can be compared. */
const char *flags_for(const submission *work, const attempt *tried);
const char *limits_for(const grading *run, const attempt *tried);

uint64_t hash_suite(const graded_lab *lab);

/* For a pool's child process. `setup`'s scratch is the parent of its own. */
void grade_into_store(const grading_job *job, check_setup setup);

json_t *outcome_json(const lab_task *task, const outcome *result, score_weights weights);
outcome read_outcome(json_t *stored);

/* False, and nothing is changed, if there is no outcome that can be read. */
bool load_from_store(attempt *tried);

bool was_ever_graded(const grading *run, const student *who);
void forget_outcomes(const grading *run, submission *work);
