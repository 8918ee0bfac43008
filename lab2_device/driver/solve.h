/* The first sample: z = x + y. */
#pragma once

#include "lab.h"

/* Runs the ladder on `count` random elements, or on those of --input, or checks --verify. */
void sample_addition(lab_session *lab, size_t count, lab_record *record);
