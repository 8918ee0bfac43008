#include "mutations.h"

#include <regex.h>
#include <string.h>

#include "../check/source_text.h"

enum { MOST_OF_A_KIND = 5, MOST_LINES = 1000 };

/* The pattern's first group, in a line without its comments, gives way to `by`. The first row that
 * fits a line is the only one of its kind there. */
static const struct rule {
    int kind;
    const char *pattern, *by;
} rules[] = {{0, "(__sync(threads|warp) *\\( *\\))", "(void)0"},
             {1, "\\<(if *\\()[^;]*[<>][^;]*\\) *\\{? *(return|continue|break)\\>", "if (0) if ("},
             {1, "\\<(if *\\()[^;]*[^-<>][<>][^<>]", "if (1 || "},
             {1, "[^=!<>](=)[^=;?]*[<>][^;?]*\\?", "= 1 ||"},
             {2, "\\[[^][]*[a-z][^][]*(])", " + 1]"},
             {3, "\\<(cudaMemset *\\()", "if (0) cudaMemset("}};
static const char *const kinds[] = {"a barrier removed", "a guard removed", "an index off by one",
                                    "a cudaMemset removed"};
enum { KINDS = sizeof kinds / sizeof *kinds };

/* A line's place in the source, which its code and its comments share. */
typedef struct {
    size_t start;
    const char *code, *comment;
} source_line;

static const char *mutate(const char *source, source_line line, int kind) {
    if (strstr(line.comment, "HARMLESS") || line.code[strspn(line.code, " \t")] == '#' ||
        strstr(line.code, "__shared__") || strstr(line.code, "__constant__") ||
        strstr(line.code, "__global__") || strstr(line.code, "extern"))
        return NULL;
    for (const struct rule *rule = rules; rule < rules + sizeof rules / sizeof *rules; rule++) {
        if (rule->kind != kind) continue;
        regex_t form;
        regmatch_t part[2];
        if (regcomp(&form, rule->pattern, REG_EXTENDED) != 0) die(EXIT_CANNOT, "out of memory.");
        bool fits = regexec(&form, line.code, 2, part, 0) == 0;
        regfree(&form);
        if (fits)
            return textf("%.*s%s%s", (int)line.start + part[1].rm_so, source, rule->by,
                         source + line.start + part[1].rm_eo);
    }
    return NULL;
}

const mutation *list_mutations(const char *source) {
    const char *code = without_comments(source), *comments = only_comments(source);
    mutation *chosen = arena_keep(host_alloc(KINDS * MOST_OF_A_KIND + 1, sizeof *chosen)),
             *next = chosen;
    mutation *all = arena_keep(host_alloc(MOST_LINES, sizeof *all));
    for (int kind = 0; kind < KINDS; kind++) {
        int count = 0, number = 0;
        for (size_t at = 0, length; code[at] && number < MOST_LINES;
             at += length + !!code[at + length]) {
            length = strcspn(code + at, "\n");
            source_line line = {at, textf("%.*s", (int)length, code + at),
                                textf("%.*s", (int)length, comments + at)};
            all[count] = (mutation){kinds[kind], ++number, mutate(source, line, kind)};
            count += all[count].text != NULL;
        }
        int taken = count < MOST_OF_A_KIND ? count : MOST_OF_A_KIND;
        for (int i = 0; i < taken; i++) *next++ = all[i * count / taken];
    }
    return chosen;
}
