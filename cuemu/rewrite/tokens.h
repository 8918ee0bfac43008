/* Splits preprocessed C++ into tokens, knowing just enough to step over literals and comments. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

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

/* Punctuation comes one character a token, except "::" and "->". Directives are skipped. */
token_list tokenize(const char *source);

bool is_same_word(const token *a, const token *b);

/* Starts a new line, which the compiler takes for the one that `at` is on. */
void put_line_marker(FILE *out, const token *at);

/* Writes "file:line: severity: text", as the compiler would. */
__attribute__((format(printf, 4, 5))) void
put_message(FILE *out, const token *at, const char *severity, const char *format, ...);
