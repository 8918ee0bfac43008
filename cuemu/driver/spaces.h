/* nvcc's rules on who may call what, and use which variable. */
#pragma once

#include <stdio.h>

#include "../rewrite/rules.h"
#include "uses.h"

/* False if `messages` has got an error. */
bool check_spaces(const compiled_file *file, const name_table *names, dialect flags,
                  FILE *messages);
