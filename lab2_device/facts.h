#pragma once

#include "lab.h"

/* FP32 lanes in a multiprocessor, or 0 for an architecture that is not in the table. */
int cores_per_multiprocessor(int major, int minor);

/* The versions, every device, and why there is no GPU if there is none. */
void describe_machine(const lab_session *lab, fact *result);
