/* The two ways to a reference, and what they share. */
#pragma once

#include "reference.h"

/* Every element of D. Both return the largest magnitude met on the way. */
double mat_compute_whole(const mat_problem *problem, mat_reference *reference);

/* D times a few random vectors, in time proportional to W^2. */
double mat_compute_probed(const mat_problem *problem, mat_reference *reference);
lab_verdict mat_check_probed(const mat_reference *reference, const lab_array *result);

/* The worst-case error of any float32 order is this times the expression of absolute values. */
double mat_worst_case_factor(const mat_problem *problem);

/* The variance that a sum adds by scaling an operand, as a multiple of that operand's square. */
double mat_scaling_variance(double scale);

/* The variance of one rounding as a multiple of the value's square, and of one that underflows. */
#define MAT_ROUNDING_VARIANCE (MAT_ROUNDOFF * MAT_ROUNDOFF / 3)
#define MAT_UNDERFLOW_VARIANCE 0x1p-300
/* In the worst-case model an underflow is as bad as rounding a value of this size. */
#define MAT_SMALLEST_NORMAL 0x1p-126
