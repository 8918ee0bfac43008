/* The hash of every generation so far: at most 64 bytes each, whatever the field's size. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    struct history_slot *slots;
    size_t count, capacity;
    uint64_t ignored_bits; /* a test sets these, to make false matches */
} life_history;

void history_add(life_history *history, uint64_t hash, int64_t generation);

/* Match number `n`, from 0, of the generations with this hash, or -1. */
int64_t history_find(const life_history *history, uint64_t hash, int n);

void history_forget(life_history *history);
