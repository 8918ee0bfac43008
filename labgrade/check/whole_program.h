/* A program with a main of its own. It is run and checked, but only a person can grade it. */
#pragma once

#include "program.h"

/* `kind` is the build that it runs as. */
void run_whole_program(solution *source, build_kind kind, outcome *result);
