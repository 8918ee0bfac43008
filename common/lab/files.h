#pragma once

#include "lab.h"

/* Dies, before any work, unless every file to be written can be, and none is also read. */
void check_file_flags(const lab_session *lab);
