/* Whether results agree with the reference. */
#pragma once

#include "reference.h"

/* `results` is laid out like reduce_call's d_out, and `depth` is as in reduce_needs. */
lab_verdict reference_check(const reduce_reference *reference, const void *results, size_t depth);

/* The same for the file of --verify. */
lab_verdict reference_check_file(const reduce_reference *reference, const lab_array *answer,
                                 fact *notes);
