/* One view, from the reference to its record and files. */
#pragma once

#include "view.h"

lab_record *solve_view(lab_session *lab, int variant, const fractal_view *view);
