/* Whether a result agrees with the answer. */
#pragma once

#include "answer.h"
#include "check.h"

/* `cells` has the answer's size. A verdict's error is the number of wrong cells. */
lab_verdict check_cells(const life_answer *answer, const lab_array *cells);
lab_verdict check_result(const life_answer *answer, const life_field *field, life_outcome outcome);
