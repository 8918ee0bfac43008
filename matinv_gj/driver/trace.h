/* Small matrices as text. */
#pragma once

#include "problem.h"

enum { MOST_TRACED = 8 };

/* Every row operation that turns [A | I] into [I | X], in double. The caller frees the text. */
char *trace_inverse(const inverse_problem *problem);

/* The whole matrix, or the top left corner of a large one. The caller frees the text. */
char *format_matrix(const lab_array *matrix);
