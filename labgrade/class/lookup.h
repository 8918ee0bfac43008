/* A hash table from a text to places in some array, so that finding a student does not take a walk
 * through the class. It starts zeroed, and lasts until the program ends. */
#pragma once

#include <stddef.h>

typedef struct {
    size_t *at; /* in the order in which they were added */
    size_t count;
} place_list;

typedef struct {
    struct lookup_slot *slots;
    size_t room, used;
} lookup;

/* The table keeps `key` itself. An empty one is left out. */
void lookup_add(lookup *table, const char *key, size_t place);
place_list lookup_find(const lookup *table, const char *key);
