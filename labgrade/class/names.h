/* Comparing names as people type them. The caller frees each result. */
#pragma once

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
