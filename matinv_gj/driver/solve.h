/* The steps from a matrix to its record. The flags, the sweep and the menu all use them. */
#pragma once

#include "job.h"
#include "sweep.h"

/* Whether a matrix of this size can be inverted and checked. `is_held` if it is already in memory.
 */
bool inverse_fits(const lab_session *lab, size_t n, bool f64, bool is_held, lab_error *error);

/* A record with the problem, its condition and its determinant. NULL if it is singular, which is
 * never said of a generated matrix. */
lab_record *begin_record(const lab_session *lab, const inverse_problem *problem, lab_error *error);

/* Times the two baselines, at the sizes where they take seconds at most, and leaves the first one's
 * inverse in `x`. With `always`, Gauss-Jordan runs at any size. False if it meets a singularity. */
bool invert_on_cpu(const inverse_problem *problem, bool always, lab_array *x, lab_record *record,
                   lab_error *error);

/* Both, and the ladder, for a generated matrix. */
lab_record *solve_generated(const lab_session *lab, const inverse_request *request, size_t n);

void warn_if_sweep_is_slow(lab_session *lab, lab_sweep sweep);

/* All that the flags ask for, files and --verify included. Dies if the matrix is singular. */
lab_record *solve_inverse(lab_session *lab, const inverse_request *request,
                          const inverse_problem *problem);
