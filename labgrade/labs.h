/* The labs that can be graded: those of the suite, and an instructor's own exercises. Each
 * describes itself in a settings.txt, whose format is in docs/grading-settings.md. */
#pragma once

#include "task.h"

/* The suite's in the order of their names, and then the exercises as they were opened. */
extern graded_lab graded_labs[MOST_LABS];
extern int graded_lab_count;

/* Fills those in from libexec/labgrade/LAB.txt. It dies on a bad line. */
void load_labs(void);

/* By its name, or by the folder of an exercise, which then joins the others. Dies if there is none.
 */
const graded_lab *find_lab(const char *name);

/* By its name alone, or NULL. */
const graded_lab *known_lab(const char *name);

/* Dies unless a new exercise may have it. */
void check_exercise_name(const char *name);
void add_absent_exercise(const char *name, const char *folder);

/* What find_lab takes to find it again. */
static inline const char *lab_address(const graded_lab *lab) {
    return lab->folder ? lab->folder : lab->name;
}

/* A number of the rubric's that the lab's settings give, such as "correct". */
double lab_weight(const graded_lab *lab, const char *key, double otherwise);

/* Of all that a verdict depends on in the lab. */
uint64_t hash_lab(uint64_t hash, const graded_lab *lab);

/* "variant 7, seed 12" */
const char *describe_task(const lab_task *task);
