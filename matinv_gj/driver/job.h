/* Running the ladder on the device. */
#pragma once

#include "verdict.h"

/* The device memory, beside the matrix, without which the rung cannot run. */
size_t rung_least_scratch_bytes(const lab_rung *rung, size_t n, bool f64);

/* Runs the ladder, and leaves the last kernel's inverse in `x`. False if every rung was skipped. */
bool invert_on_device(const lab_session *lab, const inverse_problem *problem, check_method method,
                      lab_array *x, lab_record *record);
