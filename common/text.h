/* Formatting, and escaping users' text so that it stays text. */
#pragma once

#include <stdarg.h>
#include <stdio.h>

#include "error.h"

/* Returned by value, so `format_bytes(n).text` needs no buffer and lasts for its statement. */
typedef struct {
    char text[96];
} short_text;

short_text format_short(const char *format, ...) PRINTF_LIKE(1);
short_text format_bytes(double bytes);     /* "1073741824 bytes (1.00 GiB)" */
short_text format_seconds(double seconds); /* "3 minutes" */
short_text format_figure(double value);    /* three significant digits, no exponent if avoidable */

/* Few digits, if they read back as the same double. */
short_text format_exact(double value);

/* The start of a word from a file, without control characters, fit for a message. */
short_text format_excerpt(const char *word);

/* The caller frees the result. */
char *text_format(const char *format, ...) PRINTF_LIKE(1);
char *text_vformat(const char *format, va_list arguments);

/* A stream that collects into *text, which is complete after text_close. The caller frees it. */
FILE *text_open(char **text, size_t *size);
void text_close(FILE *stream);

/* Bytes that are not UTF-8 become U+FFFD. */
void put_json_string(FILE *out, const char *text);
void put_html(FILE *out, const char *text);

/* Also drops control characters, but for line ends and tabs. */
void put_printable(FILE *out, const char *text);

/* For a picture inside a page. */
void put_base64(FILE *out, const unsigned char *bytes, size_t count);

/* Quoted, if a shell would need that. */
void put_shell_word(FILE *out, const char *word);

/* Case-insensitive; `extension` includes the dot. */
bool has_extension(const char *path, const char *extension);
