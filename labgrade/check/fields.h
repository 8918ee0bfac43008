/* Reads fields from the JSON of the suite's own programs, without a library, so that a handout
 * needs none. That is safe because a quotation mark inside one of its strings is always escaped. */
#pragma once

/* The start of the next value with this key, or NULL. `json` may be NULL. */
const char *find_field(const char *json, const char *key);

/* Of such a value. It is NULL if there is none, or if it is no string. */
const char *field_text(const char *value);
