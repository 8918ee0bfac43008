/* The two ways to compute a reference. */
#pragma once

#include "error_model.h"

enum { MAT_BANDS = 64 };

/* With MAT_PROBES the arrays are W x MAT_BANDS and describe D times the probes, not D. */
typedef struct {
    mat_method method;
    bool worst_case; /* rather than the statistical model */
    size_t width;
    double *expected, *tolerance;
    double cpu_ms;
    uint64_t seed;
} mat_reference;

/* Every element of D. Both return the largest magnitude met on the way. */
double mat_compute_full(const mat_problem *problem, mat_reference *reference);

/* D times a few random vectors, in time proportional to W^2. */
double mat_compute_probed(const mat_problem *problem, mat_reference *reference);
lab_verdict mat_check_probed(const mat_reference *reference, const lab_array *result);
