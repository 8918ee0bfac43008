#pragma once

#include "options.h"

/* Dies on flags that any variant asked for would refuse, before there is work to lose. */
void check_every_variant(const lab_session *lab, const life_options *options);

/* Makes the problem and its answer, and runs the ladder or judges the file of --verify. */
lab_record *solve_life(lab_session *lab, const life_options *options, int variant);
