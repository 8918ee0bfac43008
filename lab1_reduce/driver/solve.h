/* One problem, from its input to its record. */
#pragma once

#include "problem.h"

/* `problem` has no values yet. `depth` sets the tolerance of --verify and of the starter. */
lab_record *solve_reduction(lab_session *lab, int variant, reduce_problem problem, size_t depth);
