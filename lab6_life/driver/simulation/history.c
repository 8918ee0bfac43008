#include "history.h"

#include <stdlib.h>

#include "host.h"

/* An open-addressed table, kept at most half full. */
struct history_slot {
    uint64_t hash;
    int64_t generation_plus_one; /* 0 in a free slot */
};

static void insert(life_history *history, struct history_slot slot) {
    size_t at = slot.hash % history->capacity;
    while (history->slots[at].generation_plus_one) at = (at + 1) % history->capacity;
    history->slots[at] = slot;
}

void history_add(life_history *history, uint64_t hash, int64_t generation) {
    if (2 * ++history->count > history->capacity) {
        life_history old = *history;
        history->capacity = 2 * old.capacity + 255;
        history->slots = host_alloc(history->capacity, sizeof *history->slots);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.slots[i].generation_plus_one) insert(history, old.slots[i]);
        free(old.slots);
    }
    insert(history, (struct history_slot){hash & ~history->ignored_bits, generation + 1});
}

int64_t history_find(const life_history *history, uint64_t hash, int n) {
    if (history->count == 0) return -1;
    hash &= ~history->ignored_bits;
    for (size_t at = hash % history->capacity; history->slots[at].generation_plus_one;
         at = (at + 1) % history->capacity)
        if (history->slots[at].hash == hash && n-- == 0)
            return history->slots[at].generation_plus_one - 1;
    return -1;
}

void history_forget(life_history *history) {
    free(history->slots);
    *history = (life_history){.ignored_bits = history->ignored_bits};
}
