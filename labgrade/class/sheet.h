/* A handout's README.md: the variant, what to do, and the lab sheet's opening. */
#pragma once

#include "rubric.h"

/* `name` is the student's, or NULL. */
void put_task_sheet(FILE *out, const lab_task *task, const char *name, const rubric *rules);

/* A handout's answers.md: the sheet's questions, with room for the answers. */
void put_questions(FILE *out, const graded_lab *lab);
