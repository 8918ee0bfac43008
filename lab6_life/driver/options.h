/* Lab 6's flags, which its window has too. */
#pragma once

#include "lab.h"
#include "problem.h"

extern const lab_info life_info;

/* Dies on a bad flag. It opens no file. */
life_choices read_choices(const lab_session *lab, int variant);
void free_choices(life_choices *choices);
