/* A temporary folder and the tools that are run in it. It is removed however cuemu ends. */
#pragma once

#include <stdbool.h>

#include "words.h"

void temp_open(void);
void temp_close(void);

/* The path of a file in it. */
const char *temp_path(const char *extension, int number);

/* True if the tool succeeds. What it prints to stderr is in *log. */
bool run_tool(const word_list *command, const char **log);
