/* Comparing names as people type them. The caller frees each result that is not const. */
#pragma once

#include <stdbool.h>

/* Only the letters and digits, in lower case: "Doe, J." gives "doej". */
char *squashed(const char *text);

/* The same with the words sorted and kept apart, so that "Doe, Jane" equals "jane_doe". */
char *name_key(const char *name);

/* Both again in ASCII, where the C library knows how. A combining accent then equals a composed
 * one. */
char *plain_squashed(const char *text);
char *plain_name_key(const char *name);

/* Lower-case ASCII words with - between, fit for a file name. It may be empty. */
char *slug(const char *name);

/* Of an address, a login or a number: in lower case, and without the leading zeros that a
 * spreadsheet drops. */
char *identity_key(const char *text);

/* What follows the number or the bullet of a list: "12. Ann Lee" gives "Ann Lee". */
const char *without_list_number(const char *line);

bool is_patronymic(const char *word);
