/* --menu: the lab as a text menu. */
#pragma once

#include "problem.h"

/* Takes over `first`, which may be empty. Returns whether every inverse was right. */
bool run_menu(lab_session *lab, inverse_request request, inverse_problem first);
