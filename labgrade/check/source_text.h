/* The little that labgrade reads in a source for itself. */
#pragma once

#include "../base.h"

enum { MOST_SOURCE_BYTES = 1 << 20 };

/* By their names. A companion is a source, a header, or the choices.txt of a student's own rule. */
bool is_source(const char *name);
bool is_companion(const char *name);

/* A file's text in UTF-8 if it was UTF-16, or NULL if it is over MOST_SOURCE_BYTES. */
const char *read_source(const char *path);

/* Each has spaces in the place of the other. */
const char *without_comments(const char *text);
const char *only_comments(const char *text);

/* Whether this is a name in the code. */
bool has_identifier(const char *text, const char *name);

/* The files of its #include "..." lines, and NULL after them. */
const char *const *quoted_includes(const char *text);
