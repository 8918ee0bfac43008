/* --gdb. */
#pragma once

#include "options.h"

/* Runs the program under gdb with the script, and returns gdb's exit code. */
int run_in_gdb(const cuemu_options *options, const char *script, const char *program);
