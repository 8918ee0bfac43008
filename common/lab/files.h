#pragma once

#include "lab.h"

/* Dies, before any work, unless every file to be written can be, and none is also read. */
void check_file_flags(const lab_session *lab);

/* After a --verify that has failed, says which other variant the file is right for. */
void name_the_variant_that_fits(const lab_session *lab);
