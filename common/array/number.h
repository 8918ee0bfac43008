/* One number of a file, and how finely it was printed. */
#pragma once

#include <locale.h>

#include "reader.h"

#define DIGITS "0123456789"

locale_t enter_c_locale(void); /* returns the one to go back to */
void leave_c_locale(locale_t previous);

bool is_number(const char *word);
bool is_whole(const char *word, double *value); /* digits only */

/* Also makes *finest as fine as this number. */
bool read_number(reader *r, const char *word, double *value, array_digits *finest);
void refine_digits(array_digits *finest, array_digits other);

/* Why the array cannot hold this value, or NULL. */
const char *value_objection(const reader *r, double value);
