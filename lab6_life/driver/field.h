/* A field in host memory. */
#pragma once

#include "../rungs/life.h"
#include "array.h"
#include "text.h"

enum { MOST_SIDE = 500000, MOST_DEPTH = 65535 };

typedef struct {
    life_size size;
    uint8_t *cells;
    uint8_t *ground; /* 1 where it is active; NULL in most variants */
} life_field;

static inline size_t count_cells(life_size size) {
    return (size_t)size.width * (size_t)size.height * (size_t)size.depth;
}

static inline size_t index_of(life_size size, int x, int y, int z) {
    return ((size_t)z * (size_t)size.height + (size_t)y) * (size_t)size.width + (size_t)x;
}

static inline bool same_size(life_size a, life_size b) {
    return a.width == b.width && a.height == b.height && a.depth == b.depth;
}

static inline int wrap(int at, int size) { return (at % size + size) % size; }

short_text format_size(life_size size); /* "250x150", or "32x32x32" */

life_field field_empty(life_size size, bool with_ground);
life_field field_copy(const life_field *field);
void field_free(life_field *field);

/* The box may reach outside the field. There it wraps around a torus, or else is empty. */
life_field field_cut(const life_field *field, life_box box, bool torus);

/* How many cells are in each of the 256 states. */
void field_tally(const life_field *field, int64_t *tally);

/* A view of the field's cells or ground as an array, with three axes if `solid`. */
lab_array field_array(life_size size, uint8_t *bytes, bool solid);
