/* Text as people save it, turned into UTF-8. */
#pragma once

#include <stddef.h>

/* NULL if the bytes are not text in that encoding. */
char *to_utf8(const char *bytes, size_t size, const char *encoding);

/* uchardet's guess at bytes that are not UTF-8, or `usual` if it has none that is likely. */
const char *guess_encoding(const char *bytes, size_t size, const char *usual);

/* Says how `what` was read, with the first line of `text` that a wrong guess would spoil. */
void tell_of_guess(const char *what, const char *encoding, const char *text);

/* With \n line ends. `encoding` is for a file that is not UTF-8, and NULL leaves it to a guess.
 * Dies if it is not text. */
char *read_text_file(const char *path, const char *encoding);
