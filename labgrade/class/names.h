/* Comparing names as people type them. */
#pragma once

/* Only the letters and digits, in lower case: "Doe, J." gives "doej". */
const char *squashed(const char *text);

/* The same with the words sorted, so that "Doe, Jane" equals "jane_doe". */
const char *name_key(const char *name);

/* In ASCII where the C library knows how. A combining accent then equals a composed one. */
const char *without_accents(const char *name);

/* Lower-case ASCII words with - between, fit for a file name. It may be empty. */
const char *slug(const char *name);
