/* Whether a packing from a file is good enough. */
#pragma once

#include "record.h"

/* `target` may be NaN, for 90% of the best known. */
lab_verdict judge_packing(const lab_array *xy, double target, lab_record *record);
