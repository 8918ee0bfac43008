#include "source_text.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <strings.h>

#include "encoding.h"

const char *read_source(const char *path) {
    FILE *file = fopen(path, "rb"), *in = file ? utf8_stream(file) : NULL;
    char *text = host_alloc(MOST_SOURCE_BYTES + 2, 1);
    size_t size = in ? fread(text, 1, MOST_SOURCE_BYTES + 1, in) : 0;
    if (!in || ferror(file))
        die(EXIT_CANNOT, "cannot read %s: %s.", printable(path), strerror(errno));
    fclose(in), fclose(file);
    text = arena_keep(host_resize(text, size + 1, 1));
    return size > MOST_SOURCE_BYTES ? NULL : text;
}

bool is_source(const char *name) {
    size_t length = strlen(name), ending = strlen(".cu.txt");
    return has_extension(name, ".cu") || has_extension(name, ".cpp") || has_extension(name, ".c") ||
           (length >= ending && strcasecmp(name + length - ending, ".cu.txt") == 0);
}

bool is_companion(const char *name) {
    for (const char *const *ending = WORDS(".h", ".cuh", ".hpp", ".hh", ".inc", ".inl"); *ending;
         ending++)
        if (has_extension(name, *ending)) return true;
    return is_source(name) || strcasecmp(base_name(name), "choices.txt") == 0;
}

static void blank_out(char *at, const char *end) {
    for (; at < end; at++)
        if (*at != '\n') *at = ' ';
}

const char *without_comments(const char *text) {
    char *code = textf("%s", text);
    for (char *at = code, *end; *at; at = end) {
        bool is_line = strncmp(at, "//", 2) == 0, is_block = strncmp(at, "/*", 2) == 0;
        end = at + 1;
        if (is_line) end = at + strcspn(at, "\n");
        if (is_block && strstr(at + 2, "*/")) end = strstr(at + 2, "*/") + 2;
        if (is_line || is_block) blank_out(at, end);
        if (*at != '"') continue;
        while (*end && !strchr("\"\n", *end)) end += 1 + (*end == '\\' && end[1]);
        end += *end != '\0';
    }
    return code;
}

const char *only_comments(const char *text) {
    const char *code = without_comments(text);
    char *comments = textf("%s", text);
    for (size_t i = 0; comments[i]; i++) {
        /* A comment's own marks go too, so that "//B3/S23" holds the word B3/S23. */
        if (strncmp(comments + i, "//", 2) == 0 || strncmp(comments + i, "/*", 2) == 0 ||
            strncmp(comments + i, "*/", 2) == 0)
            comments[i] = comments[i + 1] = ' ';
        if (code[i] != ' ') comments[i] = ' ';
    }
    return comments;
}

static bool is_in_name(char c) { return isalnum((unsigned char)c) || c == '_'; }

bool has_identifier(const char *text, const char *name) {
    const char *code = without_comments(text);
    for (const char *at = code; (at = strstr(at, name)); at++)
        if ((at == code || !is_in_name(at[-1])) && !is_in_name(at[strlen(name)])) return true;
    return false;
}

const char *const *quoted_includes(const char *text) {
    word_list names = {0};
    char name[256];
    for (const char *const *line = parts_of(without_comments(text), "\r\n"); *line; line++)
        if (sscanf(*line, "%*[^#]# include \"%255[^\"]", name) == 1 ||
            sscanf(*line, "# include \"%255[^\"]", name) == 1)
            words_add(&names, textf("%s", name));
    return names.count ? arena_keep(names.words) : parts_of(NULL, "");
}
