#include "options_file.h"

#include <ctype.h>
#include <string.h>

#include "arena.h"
#include "text.h"
#include "whole_file.h"
#include "words.h"

/* Spaces part the words, but not within quotes or after a backslash. */
static void add_words_of(word_list *list, const char *path) {
    size_t size;
    char *at = arena_keep(read_whole(path, &size));
    while (*(at += strspn(at, " \t\r\n"))) {
        char *word = at, *end = at, quote = 0;
        for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
            if (quote ? *at == quote : *at == '"' || *at == '\'') quote = (char)(quote ? 0 : *at);
            else *end++ = *at == '\\' && at[1] ? *++at : *at;
        }
        if (quote) die(EXIT_BAD_INPUT, "%s has a quote that is never closed.", path);
        words_add(list, textf("%.*s", (int)(end - word), word));
    }
}

char **expand_options_files(char **words) {
    static word_list all;
    for (; *words && strcmp(*words, "--") != 0; words++) {
        const char *flag = textf("%.*s", (int)strcspn(*words, "="), *words),
                   *rest = *words + strlen(flag);
        if (strcmp(flag, "--options-file") != 0 && strcmp(flag, "-optf") != 0)
            words_add(&all, *words);
        else if (*rest) add_words_of(&all, rest + 1);
        else if (words[1]) add_words_of(&all, *++words);
        else die(EXIT_BAD_INPUT, "%s needs a value.", flag);
    }
    words_add_all(&all, (const char *const *)words);
    return all.count ? (char **)all.words : words;
}
