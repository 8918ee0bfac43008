/* One problem, from its input to its record. */
#pragma once

#include "problem.h"

/* `problem` has no values yet. */
lab_record *solve_reduction(lab_session *lab, int variant, reduce_problem problem);
