/* The CPU's side: distances in double, and the local search in plain C. */
#pragma once

#include "../rungs/packing.h"
#include "check.h"

double least_distance(const double *xy, int points);

/* The first point that is not in the unit square, or -1. */
int first_outside(const double *xy, int points);

/* A score may be off by the roundings of two differences, their squares, a sum and a root. */
lab_verdict check_scores(const float *scores, const float *xy, int points, int configs);

/* A packing_scorer for host memory. */
int cpu_scores(float *scores, const float *xy, int points, int configs);
