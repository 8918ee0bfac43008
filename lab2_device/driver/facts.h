#pragma once

#include "lab.h"

/* The versions, every device, and why there is no GPU if there is none. */
void describe_machine(const lab_session *lab, fact *result);
