/* Running the ladder on the device. */
#pragma once

#include "check/verdict.h"
#include "lab.h"

double device_bytes(const life_problem *problem, const lab_rung *rung);

/* Adds a run for each rung to the record, and saves the last one's field. Unless `is_patient`,
 * a rung that would take very long is skipped. */
void run_ladder(const lab_session *lab, const life_answer *answer, bool is_patient,
                lab_record *record);
