/* rubric.txt: the points and limits that an instructor sets. */
#pragma once

#include "../check/score.h"
#include "course.h"
#include "dates.h"

enum { MOST_SCALE_STEPS = 20 };

/* Letters or words, from the highest down. */
typedef struct {
    int count;
    struct {
        const char *name;
        double least; /* percent */
    } steps[MOST_SCALE_STEPS];
} grade_scale;

typedef struct {
    double correct, checker, speed, result_file, partial, wrong_method;
    const char *speed_rung;
    double speed_slack, similarity;
    double missing; /* NaN leaves the cell empty */
    double seconds, memory;
    const char *column, *source_flags, *result_flags;
    const char *variant_flags[COURSE_VARIANTS + 1]; /* or NULL */

    moment due;
    double grace, late_penalty, late_per_day, late_limit;
    bool counts_best; /* of several submissions, and not the last */

    double weight; /* NaN if it is not set */

    /* These are for the whole term. */
    double drop;
    grade_scale scale;
    const char *total_column;
} rubric;

/* The text of a course's rubric, or the usual one if `folder` is NULL. */
const char *rubric_text(const char *folder);

/* Dies on a bad line, for whichever lab. */
rubric read_rubric(const char *folder, const graded_lab *lab);

static inline double full_points(const rubric *rules) {
    return rules->correct + rules->checker + rules->speed;
}

static inline score_weights rubric_weights(const rubric *rules) {
    return (score_weights){rules->correct, rules->checker, rules->partial, rules->wrong_method};
}

lab_task task_of(const student *who, const graded_lab *lab, const rubric *rules);
