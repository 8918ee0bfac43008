#include "translate.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../rewrite/merge.h"
#include "arena.h"
#include "text.h"
#include "whole_file.h"

bool tests_the_architecture(const char *preprocessed) {
    bool does = false;
    for (const char *at = preprocessed; !does && (at = strstr(at, "\n# 1 \""));) {
        char *path = textf("%.*s", (int)strcspn(at + 6, "\n"), at + 6), *end = path;
        for (at += 6; *at != '"' && *at != '\n' && *at; at++)
            *end++ = *(at += *at == '\\' && at[1]);
        *end = 0;
        bool is_system = memchr(at, '3', strcspn(at, "\n"));
        if (is_system || (end > path && end[-1] == '/') || access(path, R_OK) != 0) continue;
        size_t size;
        char *text = read_whole(path, &size);
        does = strstr(text, "__CUDA_ARCH__");
        free(text);
    }
    return does;
}

static const char *merged(const char *host, const char *device) {
    char *text;
    size_t size;
    FILE *out = text_open(&text, &size);
    merge_passes(host, device, out);
    text_close(out);
    return arena_keep(text);
}

translation translate(const cuemu_options *options, const char *host, const char *device,
                      const char *output) {
    const char *cuda = device ? merged(host, device) : host;
    translation made = {.names = declared_names(cuda)};
    char *marked, *plain, *said;
    size_t size, said_size;
    FILE *messages = text_open(&said, &said_size), *out = text_open(&marked, &size);
    made.is_accepted = apply_rules(cuda, &made.names, options->dialect, out, messages);
    text_close(out);

    out = text_open(&plain, &size);
    made.is_accepted =
        made.is_accepted && rewrite_cuda(marked, is_checked(options), out, messages, &made.found);
    text_close(out);
    text_close(messages);
    made.messages = arena_keep(said);
    write_whole(output, plain, size);
    free(marked);
    free(plain);
    return made;
}
