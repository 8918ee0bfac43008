/* Judging an inverse by its residuals. docs/checking.md gives the rules. */
#pragma once

#include "problem.h"

typedef struct {
    double right, left; /* AX - I and XA - I, as LAPACK's tests scale them */
    double row_test;    /* the smaller of the two ways round */
    bool probed;
} inverse_scores;

/* `x` has the problem's shape. */
lab_verdict judge_inverse(const inverse_problem *problem, const lab_array *x, check_method method,
                          inverse_scores *scores);

void describe_scores(const inverse_scores *scores, fact *result);
