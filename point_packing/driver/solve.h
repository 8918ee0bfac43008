/* One problem, from its start to its record. */
#pragma once

#include "job.h"

lab_record *solve_packing(const lab_session *lab, packing_options options);
