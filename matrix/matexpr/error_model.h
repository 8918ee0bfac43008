/* How far a float32 result may lie from the true one. docs/checking.md derives the two models. */
#pragma once

#include "problem.h"

#define MAT_ROUNDOFF 0x1p-24
#define MAT_SIGMAS 8

/* The variance of one rounding as a multiple of the value's square, and of one that underflows. */
#define MAT_ROUNDING_VARIANCE (MAT_ROUNDOFF * MAT_ROUNDOFF / 3)
#define MAT_UNDERFLOW_VARIANCE 0x1p-300
/* In the worst-case model an underflow is as bad as rounding a value of this size. */
#define MAT_SMALLEST_NORMAL 0x1p-126

bool mat_needs_worst_case(const mat_problem *problem);

/* The worst-case error of any float32 order is this times the expression of absolute values. */
double mat_worst_case_factor(const mat_problem *problem);

/* The variance that a sum adds by scaling an operand, as a multiple of that operand's square. */
double mat_scaling_variance(double scale);
