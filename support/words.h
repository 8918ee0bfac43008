/* A growing list of words that ends with NULL, such as a command. It does not own its words. */
#pragma once

#include <stddef.h>

typedef struct {
    const char **words;
    size_t count;
} word_list;

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

void words_add(word_list *list, const char *word);
void words_add_all(word_list *list, const char *const *words);
