/* An instructor's own exercise: a folder that stands wherever a lab's name does. docs/exercises.md
 * is its guide. Its settings are read as a lab's are, and `labgrade reference` plays the lab. */
#pragma once

#include "../settings.h"
#include "signature.h"

/* One of the folder's files, such as "reference.c". */
const char *exercise_file(const graded_lab *lab, const char *name);

/* For a lab whose lines have been read: reads its signature, checks its trials against that, and
 * adds those that the settings leave out. Dies on a mistake, with its line. */
void complete_exercise(graded_lab *lab);

/* "NAME=VALUE" for VARIANT and each `define`, and NULL after them. A built-in lab has none. */
const char *const *variant_macros(const graded_lab *lab, int variant);

/* A number of a trial: N, 2^k, or as C reads a double. */
bool parse_parameter(const char *text, double *value);
