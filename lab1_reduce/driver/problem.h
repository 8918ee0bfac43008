/* One problem of lab 1: the course's table, changed by the flags. */
#pragma once

#include "../rungs/reduce.h"
#include "lab.h"

enum { REDUCE_VARIANTS = 25 };

typedef struct {
    size_t count;
    lab_range range;
    reduce_algorithm algorithm;
    reduce_function function;
    float *values;
    bool from_file;
    bool traced;          /* --trace */
    size_t student_depth; /* --depth, which sets the tolerance of --verify and of the starter */
} reduce_problem;

/* Both end with NULL. */
extern const char *const algorithm_names[], *const function_names[];

reduce_problem reduce_variant(int variant);
void list_variants(FILE *out);

static inline size_t count_results(const reduce_problem *problem) {
    return problem->algorithm == PARTIAL_SUMS ? problem->count : 1;
}
