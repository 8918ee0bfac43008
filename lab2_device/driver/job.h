/* Running the ladder on the device. */
#pragma once

#include "reference.h"

/* Adds a run for each rung to the record, and saves the last one's result. */
void run_additions(const lab_session *lab, const addition *problem, lab_record *record);
