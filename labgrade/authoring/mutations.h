/* Simple mistakes, each made once in a model solution, which its exercise should catch. */
#pragma once

#include "../base.h"

typedef struct {
    const char *what; /* such as "a barrier removed" */
    int line;
    const char *text; /* the whole source */
} mutation;

/* Ends with a zeroed row. A line whose comment says HARMLESS is left alone. */
const mutation *list_mutations(const char *source);
