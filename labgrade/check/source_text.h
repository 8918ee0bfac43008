/* The little that labgrade reads in a source for itself. */
#pragma once

#include "../base.h"

/* With spaces in their place. */
const char *without_comments(const char *text);
