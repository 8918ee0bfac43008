/* A lab that can be graded, and one student's task in it. labs.h finds and reads the labs. */
#pragma once

#include "base.h"

enum { NO_VARIANT = -1, MOST_LABS = 60, COURSE_VARIANTS = 25 };

typedef struct graded_lab {
    const char *name, *title;
    int first_variant, last_variant; /* both NO_VARIANT in a lab without any */
    bool has_inputs;
    bool has_seeded_result;   /* so that a result file can be another student's */
    bool reads_patterns;      /* a result file may hold something other than numbers */
    bool hands_out_reference; /* of an exercise */
    bool is_absent;           /* a course names the exercise, but its folder is gone */
    const char *duty;         /* what `solve` must do, for a handout */
    const char *result;       /* what a result file holds */
    const char *result_flags, *quick_verify, *exact_verify; /* or NULL */
    const char *key_rung;                                   /* the quickest on the emulator */
    const char *timed_rungs;    /* that do the same work as a solution, or NULL for all */
    const char *size_flag;      /* which a handout's SIZE sets */
    const char *window_package; /* what building its window needs, or NULL if it has none */
    const char *rubric;         /* its weights, as lines of a rubric; or "" */

    /* Of an exercise. A lab of the suite has no folder. */
    const char *folder;
    const struct signature *signature;
    double tolerance;

    const char *settings_path;
    struct setting_line *lines; /* all that the file says, for plan.h */
    size_t line_count;
} graded_lab;

/* What one student is to solve. */
typedef struct {
    const graded_lab *lab;
    int variant;
    uint64_t seed;
    const char *source_flags, *result_flags; /* the instructor's, for the lab */
} lab_task;
