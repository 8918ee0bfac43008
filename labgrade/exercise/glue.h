/* The C that labgrade writes around an exercise, to call its reference and a student's solve. */
#pragma once

#include "exercise.h"
#include "solution.h"

/* The functions of the library. Each array is at its parameter's place. */
typedef int64_t array_facts[3 + MOST_AXES];
enum { FACT_ITEM_BYTES, FACT_IS_REAL, FACT_IS_SIGNED, FACT_AXES };
typedef void describe_function(const int64_t *whole, const double *real, array_facts *facts);
typedef void fill_function(const int64_t *whole, const double *real, void *const *arrays);

/* Compiles reference.c to a shared library, once for each variant, and returns its path. It is
 * the instructor's own code, and needs no sandbox. A narrow one computes in float where the
 * reference has double, as a kernel would. Dies with the compiler's words. */
const char *reference_library(const graded_lab *lab, int variant, bool is_narrow);

/* What a built-in lab has in grading/adapter.c. */
const char *adapter_source(const signature *of);
