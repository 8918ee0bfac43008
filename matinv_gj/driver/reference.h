/* The two inverses on the CPU, each in the problem's own precision. */
#pragma once

#include "problem.h"

/* Each overwrites `x` and returns its milliseconds. A zero pivot leaves values that are not finite.
 */
double invert_plainly(const inverse_problem *problem, lab_array *x);
double invert_with_lapack(const inverse_problem *problem, lab_array *x);

bool is_all_finite(const lab_array *matrix);
