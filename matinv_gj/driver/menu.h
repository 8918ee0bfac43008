/* --menu: the lab as a text menu. */
#pragma once

#include "verdict.h"

typedef enum { PRECISION_F32, PRECISION_F64, PRECISION_AUTO } precision_choice;

/* Takes over `first`, which may be empty. Returns whether every inverse was right. */
bool run_menu(lab_session *lab, inverse_problem first, precision_choice precision,
              check_method method);
