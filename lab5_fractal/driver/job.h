/* Running the ladder on the device. */
#pragma once

#include "verdict.h"

/* Adds a run for each rung to the record, and saves the last one's counts and picture. */
void run_ladder(const lab_session *lab, const fractal_reference *reference, lab_record *record);
