/* The little that labgrade reads in a source for itself. */
#pragma once

#include "../base.h"

/* Each has spaces in the place of the other. */
const char *without_comments(const char *text);
const char *only_comments(const char *text);

/* Whether this is a name in the code. */
bool has_identifier(const char *text, const char *name);

/* The files of its #include "..." lines, and NULL after them. */
const char *const *quoted_includes(const char *text);
