/* Small tests on text, for kind.c and parse.c. */
#pragma once

#include <stdbool.h>
#include <string.h>
#include <strings.h>

#define BLANK " \t"
#define DIGITS "0123456789"

static inline bool starts_with(const char *text, const char *start) {
    return strncasecmp(text, start, strlen(start)) == 0;
}

/* What follows `key =`, or NULL. */
static inline const char *after_key(const char *text, const char *key) {
    if (!starts_with(text, key)) return NULL;
    text += strlen(key);
    text += strspn(text, BLANK);
    return *text == '=' ? text + 1 : NULL;
}

static inline bool line_has_only(const char *line, const char *characters) {
    line += strspn(line, characters);
    line += strspn(line, BLANK);
    return !*line || *line == '\n';
}
