#include "words.h"

#include "host.h"

void words_add(word_list *list, const char *word) {
    list->words = host_resize(list->words, list->count + 2, sizeof *list->words);
    list->words[list->count++] = word;
    list->words[list->count] = NULL;
}

void words_add_all(word_list *list, const char *const *words) {
    for (; words && *words; words++) words_add(list, *words);
}
