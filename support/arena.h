/* Memory that lasts until the program ends, for tools that make many small strings and soon exit.
 * Not for use from several threads. */
#pragma once

#include "error.h"

void *arena_keep(void *memory);
char *textf(const char *format, ...) PRINTF_LIKE(1);
