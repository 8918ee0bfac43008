#include "tokens.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "unsupported.h"

static bool in_name(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

static const char *after_quoted(const char *at) {
    char quote = *at++;
    while (*at && *at != quote && *at != '\n') at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at == quote ? at + 1 : at;
}

/* R"tag(...)tag", with `at` on the opening quote. */
static const char *after_raw_string(const char *at) {
    const char *tag = at + 1;
    size_t tag_length = strcspn(tag, "(");
    for (at = tag + tag_length; *at; at++)
        if (*at == ')' && strncmp(at + 1, tag, tag_length) == 0 && at[tag_length + 1] == '"')
            return at + tag_length + 2;
    return at;
}

static const char *after_token(const char *start, bool *is_name) {
    const char *at = start;
    if (*at == '"' || *at == '\'') return after_quoted(at);
    if (isdigit((unsigned char)*at)) {
        while (in_name(*at) || *at == '.' || (*at == '\'' && in_name(at[1]))) at++;
        return at;
    }
    if (!in_name(*at)) return at + (strncmp(at, "::", 2) == 0 || strncmp(at, "->", 2) == 0 ? 2 : 1);
    while (in_name(*at)) at++;
    if (*at == '"' && at[-1] == 'R' && at - start <= 3) return after_raw_string(at);
    *is_name = true;
    return at;
}

/* A line marker, `# 12 "file.cu"`, says where the next line came from. */
static void read_line_marker(const char *at, token *place) {
    if (at[1] != ' ' || !isdigit((unsigned char)at[2])) return;
    char *end;
    long line = strtol(at + 2, &end, 10);
    if (end[0] != ' ' || end[1] != '"' || line < 0 || line > 1L << 30) return;
    place->line = line - 1;
    place->file = end + 2;
    const char *flags = after_quoted(end + 1);
    place->file_length = flags > place->file ? (int)(flags - 1 - place->file) : 0;
    place->is_system = memchr(flags, '3', strcspn(flags, "\n")) != NULL;
}

token_list tokenize(const char *source) {
    token_list tokens = {0};
    size_t capacity = 0;
    token place = {.file = "input", .file_length = 5, .line = 1};
    for (const char *at = source, *end; *at; at = end) {
        if (isspace((unsigned char)*at)) {
            end = at + 1;
        } else if (*at == '#' || strncmp(at, "//", 2) == 0) {
            token before = place;
            if (*at == '#') read_line_marker(at, &place);
            /* A system header's macro is marked as the system's, under the name of the file that
             * uses it. */
            bool is_same_file = place.file_length == before.file_length &&
                                memcmp(place.file, before.file, (size_t)place.file_length) == 0;
            if (place.is_system && !before.is_system && !is_same_file && !tokens.refused_library) {
                tokens.refused_library = unsupported_header(place.file, (size_t)place.file_length);
                tokens.refused_at = before;
            }
            end = at + strcspn(at, "\n");
        } else if (strncmp(at, "/*", 2) == 0) {
            end = strstr(at + 2, "*/");
            end = end ? end + 2 : at + strlen(at);
        } else {
            token item = place;
            end = after_token(at, &item.is_name);
            item.text = at;
            item.length = (size_t)(end - at);
            if (tokens.count == capacity)
                tokens.items =
                    host_resize(tokens.items, capacity = 2 * capacity + 4096, sizeof item);
            tokens.items[tokens.count++] = item;
        }
        for (; at < end; at++) place.line += *at == '\n';
    }
    return tokens;
}

bool is_same_word(const token *a, const token *b) {
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

void put_line_marker(FILE *out, const token *at) {
    fprintf(out, "\n# %ld \"%.*s\"%s\n", at->line, at->file_length, at->file,
            at->is_system ? " 3" : "");
}

void put_message(FILE *out, const token *at, const char *severity, const char *format, ...) {
    /* A line marker has its quotes and backslashes escaped. */
    for (int i = 0; i < at->file_length; i++) fputc(at->file[i += at->file[i] == '\\'], out);
    fprintf(out, ":%ld: %s: ", at->line, severity);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(out, format, arguments);
    va_end(arguments);
    fputc('\n', out);
}
