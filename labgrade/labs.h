/* The labs that can be graded: those of the suite, and an instructor's own exercises. Each
 * describes itself in a settings.txt, whose format is in docs/grading-settings.md. */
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

/* What one student is to solve. */
typedef struct {
    const graded_lab *lab;
    int variant;
    uint64_t seed;
    const char *source_flags, *result_flags; /* the instructor's, for the lab */
} lab_task;

/* "variant 7, seed 12" */
const char *describe_task(const lab_task *task);
