/* The CPU's answer, in double, and how far a float32 result may lie from it.
 * docs/checking.md derives the two error models. */
#pragma once

#include "problem.h"

#define MAT_ROUNDOFF 0x1p-24
#define MAT_SIGMAS 8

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

/* What mat_reference_compute allocates at its peak. */
double mat_reference_bytes(const mat_problem *problem);

/* False if a value on the way leaves the range of float32. */
bool mat_reference_compute(const mat_problem *problem, uint64_t seed, mat_reference *reference,
                           lab_error *error);
void mat_reference_describe(const mat_reference *reference, lab_record *record);
lab_verdict mat_reference_check(const mat_reference *reference, const lab_array *result);
void mat_reference_free(mat_reference *reference);
