/* The labs that can be graded. Each describes itself in its grading/settings.txt, whose format is
 * in docs/grading-settings.md. */
#pragma once

#include "base.h"

enum { NO_VARIANT = -1, MOST_LABS = 32, COURSE_VARIANTS = 25 };

typedef struct graded_lab {
    const char *name, *title;
    int first_variant, last_variant; /* both NO_VARIANT in a lab without any */
    bool has_inputs;
    bool has_seeded_result; /* so that a result file can be another student's */
    bool reads_patterns;    /* a result file may hold something other than numbers */
    const char *duty;       /* what `solve` must do, for a handout */
    const char *result;     /* what a result file holds */
    const char *result_flags, *quick_verify, *exact_verify; /* or NULL */
    const char *key_rung;                                   /* the quickest on the emulator */
    const char *timed_rungs; /* that do the same work as a solution, or NULL for all */
    const char *rubric;      /* lines for the lab's section of a new rubric, or "" */

    const struct setting_line *lines; /* all that the file says, for plan.h */
    size_t line_count;
} graded_lab;

/* In the order of their names. */
extern graded_lab graded_labs[MOST_LABS];
extern int graded_lab_count;

/* Fills those in from libexec/labgrade/LAB.txt. It dies on a bad line. */
void load_labs(void);

/* Dies if there is none. */
const graded_lab *find_lab(const char *name);

/* What one student is to solve. */
typedef struct {
    const graded_lab *lab;
    int variant;
    uint64_t seed;
    const char *source_flags, *result_flags; /* the instructor's, for the lab */
} lab_task;

/* "variant 7, seed 12" */
const char *describe_task(const lab_task *task);
