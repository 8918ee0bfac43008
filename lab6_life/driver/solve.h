#pragma once

#include "lab.h"
#include "problem.h"

/* Dies on flags that any variant asked for would refuse, before there is work to lose. */
void check_life_flags(const lab_session *lab);

/* Makes the problem and its answer, and runs the ladder or judges the file of --verify. */
lab_record *solve_life(lab_session *lab, const life_choices *choices);
