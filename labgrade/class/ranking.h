/* Which of several files a student means to be graded. */
#pragma once

#include "../labs.h"
#include "entries.h"

/* The highest wins. 0 is for a file that is no submission, such as a copy of the inputs. */
int rank_file(const graded_lab *lab, const entry *file, const char *own_name);

/* The lab's starter.cu, after its opening comment. */
const char *starter_body(const graded_lab *lab);
