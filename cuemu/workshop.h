/* A temporary folder and the tools that are run in it. It is removed however cuemu ends. */
#pragma once

#include "options.h"

void workshop_open(void);
void workshop_close(void);

/* The path of a file in it. */
const char *workshop_path(const char *extension, int number);

/* Runs a compiler, passes on what it prints, and dies if it fails. */
void run_tool(const word_list *command, bool verbose);
