/* The names that older textbooks use, and that CUDA 13 no longer has. */
#pragma once

#include <stddef.h>

/* What to use instead, or null for any other name. */
const char *replacement_of(const char *name, size_t length);
