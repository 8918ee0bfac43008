/* The CPU's answer, in double, with a tolerance for each value. */
#pragma once

#include "reference_methods.h"

/* What mat_reference_compute allocates at its peak. */
double mat_reference_bytes(const mat_problem *problem);

/* False if a value on the way leaves the range of float32. */
bool mat_reference_compute(const mat_problem *problem, uint64_t seed, mat_reference *reference,
                           lab_error *error);
void mat_reference_describe(const mat_reference *reference, lab_record *record);
lab_verdict mat_reference_check(const mat_reference *reference, const lab_array *result);
void mat_reference_free(mat_reference *reference);
