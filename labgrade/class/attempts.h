/* Which of a student's files could be the graded one, and which go with it. */
#pragma once

#include "companions.h"

void add_owned_file(owned_files *list, owned_file file);

/* Adds attempts, reports, duplicates, and other and unused files to the submission. It keeps a copy
 * of each source in the run's output. */
void take_files(const grading *run, submission *work, owned_files all);

const char *kept_source_path(const grading *run, const char *hash);

/* The lab's starter.cu, after its opening comment. */
const char *starter_body(const graded_lab *lab);
