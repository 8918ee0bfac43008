/* One problem from its inputs to its record, as labs 3 and 4 both do it. */
#pragma once

#include "job.h"

/* Makes the inputs, computes the reference, and then runs the ladder or checks the file of
 * --verify. Frees the inputs. */
lab_record *mat_solve(lab_session *lab, mat_problem *problem);
