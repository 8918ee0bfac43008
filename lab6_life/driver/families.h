/* Each family of variants as data: its stages of life, which of them are counted, and the clauses
 * of its transition. From these come the kernels' tables, the colours and the legend. */
#pragma once

#include "../rungs/life.h"
#include "game.h"

enum { MOST_STAGES = 4 };

/* The states from `first` to `last`. */
typedef struct {
    const char *name, *colour_name;
    int first, last;
} life_stage;

/* Returns how many there are. The first is the empty state. */
int list_stages(const life_game *game, life_stage *stages);

/* As 0xRRGGBB. Any byte has a colour, so that a faulty kernel's work can be seen. */
uint32_t colour_of(const life_game *game, int state, bool on_active_ground);

bool counts_two_kinds(const life_game *game);
bool fits_one_bit(const life_game *game);

/* The law, with its tables in host memory. The caller frees both. */
typedef struct {
    life_law law;
    uint16_t *weights;
    uint8_t *table;
    size_t table_bytes;
} life_tables;

life_tables compile_game(const life_game *game);
