/* A starter is its model solution, less the lines that are marked as the solution. */
#pragma once

#include "../labs.h"

typedef struct {
    const char *kept, *cut;
} cut_source;

/* Dies, with the line, on a mark that lacks its partner. */
cut_source cut_solution(const char *path);

/* An exercise's solution.cu. Dies if there is none. */
const char *model_path(const graded_lab *lab);
