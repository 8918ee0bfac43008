/* The labs that can be graded, and the problems that a solution is tried on. */
#pragma once

#include "base.h"

/* Inputs that a lab's own random ones would not bring. */
typedef enum {
    INPUT_USUAL,
    INPUT_RISING, /* so that the last value decides a maximum */
    INPUT_FALLING,
    INPUT_ZERO_DIAGONAL, /* which cannot be inverted without pivoting */
    INPUT_ANY_VIEW
} trial_input;

/* One run of a lab. Lists of these end with a zeroed row. */
typedef struct {
    const char *flags;
    trial_input input;
    int size; /* of an input that labgrade writes */
} lab_trial;

typedef struct {
    const lab_trial *trials, *checked;
    lab_trial timed;
} trial_plan;

typedef struct {
    const char *name, *title;
    int first_variant, last_variant; /* both NO_VARIANT in a lab without any */
    bool has_seeded_result;          /* so that a result file can be another student's */
    bool has_inputs, reads_patterns;
    uint32_t solid_variants; /* bit i: variant i takes solid_plan */
    const trial_plan *plan, *solid_plan;
    const char *timed_rungs;  /* that do the same work as a solution */
    const char *result;       /* what a result file holds */
    const char *result_flags; /* unless the rubric has others */
    const char *quick_verify, *exact_verify;
    const char *key_rung;  /* the quickest on the emulator */
    const char *duty;      /* what `solve` must do, for a handout */
    uint32_t starter_hash; /* FNV-1a of the blank starter after its first comment, or 0 */
} graded_lab;

enum { NO_VARIANT = -1, GRADED_LABS = 7, COURSE_VARIANTS = 25 };

extern const graded_lab graded_labs[];

/* What one student is to solve. */
typedef struct {
    const graded_lab *lab;
    int variant;
    uint64_t seed;
    const char *source_flags, *result_flags; /* the instructor's, for the lab */
} lab_task;

/* Dies if there is none. */
const graded_lab *find_lab(const char *name);

const trial_plan *plan_for(const lab_task *task);

/* "variant 7, seed 12" */
const char *describe_task(const lab_task *task);
