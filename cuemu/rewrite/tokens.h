/* Splits preprocessed C++ into tokens, knowing just enough to step over literals and comments. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *text; /* into the source; not terminated */
    size_t length;
    bool is_name;
    bool is_system;   /* from a system header, or the emulator's */
    const char *file; /* from the last line marker; not terminated */
    int file_length;
    long line;
} token;

typedef struct {
    token *items; /* the caller frees it */
    size_t count;
    /* With the Toolkit installed its headers are found, so the first unsupported one is noted. */
    const char *refused_library;
    token refused_at;
} token_list;

/* Punctuation comes one character a token, except "::" and "->". Directives are skipped.
 * False when memory runs out. */
bool tokenize(const char *source, token_list *tokens);
