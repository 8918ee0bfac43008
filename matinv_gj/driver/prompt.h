/* Asking on the terminal. After the end of input, every question gets no answer. */
#pragma once

#include "problem.h"

/* The line without the blanks around it, which the caller frees. NULL if it is empty or missing. */
char *ask(const char *question, ...) PRINTF_LIKE(1);
bool input_has_ended(void);

/* These ask again after bad typing, and give up on an empty line. */
bool ask_size(size_t most, size_t *n);
bool ask_rows(lab_array *matrix);

/* Whether `path` can be written, and the user agrees to replace it if it exists. */
bool may_write(const char *path);
