#include "lookup.h"

#include <string.h>

#include "../base.h"

struct lookup_slot {
    const char *key; /* NULL in a free slot */
    place_list places;
};

/* The key's slot, or the free one that it would take. Half of them are always free. */
static struct lookup_slot *slot_for(const lookup *table, const char *key) {
    size_t i = hash_text(0, key) % table->room;
    while (table->slots[i].key && strcmp(table->slots[i].key, key) != 0) i = (i + 1) % table->room;
    return &table->slots[i];
}

static void grow(lookup *table) {
    lookup old = *table;
    table->room = old.room ? 2 * old.room : 16;
    table->slots = arena_keep(host_alloc(table->room, sizeof *table->slots));
    for (size_t i = 0; i < old.room; i++)
        if (old.slots[i].key) *slot_for(table, old.slots[i].key) = old.slots[i];
}

void lookup_add(lookup *table, const char *key, size_t place) {
    if (!*key) return;
    if (2 * table->used == table->room) grow(table);
    struct lookup_slot *slot = slot_for(table, key);
    table->used += !slot->key;
    slot->key = key;
    place_list *places = &slot->places;
    places->at = array_grow(places->at, places->count, sizeof place);
    places->at[places->count++] = place;
}

place_list lookup_find(const lookup *table, const char *key) {
    return table->room ? slot_for(table, key)->places : (place_list){0};
}
