/* From an outcome to its share of the marks, speed aside. */
#pragma once

#include "outcome.h"

/* As a rubric has them. */
typedef struct {
    double correct, checker; /* points, of which only the ratio counts here */
    double partial;          /* the percent of them that wrong results can earn at best */
    double wrong_method;     /* the percent of what was earned that a wrong method keeps */
} score_weights;

#define USUAL_WEIGHTS ((score_weights){60, 20, 80, 40})

/* The method has no marks of its own: it scales the other parts, and its reason says so. */
typedef struct {
    double share; /* from 0 to 1, or NaN if a GPU or a person is needed */
    struct {
        double earned, most; /* shares, which add up to `share` and to 1 */
        const char *reason;  /* NULL if the stage has no part in it */
    } parts[STAGES];
} score;

score score_outcome(const outcome *result, score_weights weights);
