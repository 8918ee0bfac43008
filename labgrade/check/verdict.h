/* An outcome and its score, for people and for programs. */
#pragma once

#include "score.h"

void print_outcome(FILE *out, const outcome *result, score_weights weights);

/* One object, with every field of the outcome but its sketch. It is written without Jansson, which
 * a student's labgrade lacks. */
void put_outcome_json(FILE *out, const lab_task *task, const outcome *result,
                      score_weights weights);
