/* Lab 5's flags, which its window has too. */
#pragma once

#include "view.h"

extern const lab_info fractal_info;

/* Dies if a flag is bad. */
fractal_view read_view(const lab_session *lab, int variant);
