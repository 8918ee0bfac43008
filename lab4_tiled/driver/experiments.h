/* The course's four questions, each answered by experiment. */
#pragma once

#include "matexpr/solve.h"

/* The largest tile for which a block has the threads and the shared memory. */
int largest_tile(const device_facts *device);

/* The largest tile, and the largest W that fits in memory. */
lab_record *find_limits(lab_session *lab, mat_problem problem);

/* Adds each rung's gain over lab 3's kernel, at lab 3's size and at the record's. */
void add_gain(lab_session *lab, mat_problem problem, lab_record *record);

/* The largest W that each rung does in `seconds`. */
lab_record *find_time_limit(lab_session *lab, mat_problem problem, double seconds, bool confirm);

/* The largest W for which mat_fits holds, or 0. The workspace of `rung` counts, unless it is NULL.
 */
size_t largest_fitting_width(const lab_session *lab, mat_problem problem, const lab_rung *rung);
