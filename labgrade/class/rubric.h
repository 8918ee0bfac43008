/* rubric.txt: the points and limits that an instructor sets. */
#pragma once

#include "course.h"

typedef struct {
    double correct, checker, speed, result_file;
    const char *speed_rung;
    double speed_slack, late_penalty;
    double missing; /* NaN leaves the cell empty */
    double seconds, memory;
    const char *column, *source_flags, *result_flags;
    const char *variant_flags[COURSE_VARIANTS + 1]; /* or NULL */
} rubric;

extern const char usual_rubric[];

/* The text of a course's rubric, or the usual one if `folder` is NULL. */
const char *rubric_text(const char *folder);

/* Dies on a bad line, for whichever lab. */
rubric read_rubric(const char *folder, const graded_lab *lab);

static inline double full_points(const rubric *rules) {
    return rules->correct + rules->checker + rules->speed;
}

lab_task task_of(const student *who, const graded_lab *lab, const rubric *rules);
