/* Grading one file, and keeping the outcome. Its name holds a hash of all that it depends on, so a
 * later run finds it only if nothing has changed. */
#pragma once

#include "grading.h"
#include "json.h"

typedef struct {
    lab_task task;
    bool is_source; /* by the name that it came under, which `path` may not share */
    const char *path, *name, *store;
} grading_job;

/* Sets the submission's content and store. */
void place_in_store(const grading *run, submission *work);
uint64_t hash_suite(const graded_lab *lab);

/* For a pool's child process. `setup`'s scratch is the parent of its own. */
void grade_into_store(const grading_job *job, check_setup setup);

json_t *outcome_json(const lab_task *task, const outcome *result);

/* False if there is no outcome, or none that can be read. */
bool load_from_store(submission *work);

bool was_ever_graded(const grading *run, const student *who);
