/* A variant with every choice settled. */
#pragma once

#include <stdio.h>

#include "rule.h"

enum { LIFE_VARIANTS = 25 };

/* Variants of one family differ only in their rule string and their field. */
typedef enum {
    PLAIN,
    JUST_DEAD,
    NEWBORN,
    BLOCKED,
    RANDOM_BIRTHS,
    TWO_POPULATIONS,
    PREDATORS,
    ACTIVE_GROUND,
    UNCOUNTED_NEWBORN,
    THREE_AGES,
    SIXTY_AGES,
    DELAYED_DEATH,
    PREDATORS_ON_GROUND,
    FAMILIES
} life_family;

/* The whole numbers that --param sets. A family uses a few of them. */
typedef enum {
    TIE = 1,
    CROWD,
    HUNTERS,
    PREY,
    CONVERT,
    ADULT,
    OLD,
    DEATH,
    DYING_COUNT,
    NUMBERS
} life_number;

typedef struct {
    life_family family;
    life_rule rule;
    int number[NUMBERS];
    double share;       /* of the second kind of cell, in the random start */
    life_counts active; /* what a cell survives on, on active ground */
} life_game;

typedef struct {
    const char *title;
    life_family family;
    bool bounded;
    const char *rule;
    const char *params; /* with their defaults */
} life_variant;

extern const life_variant life_variants[LIFE_VARIANTS + 1];

life_game game_of_variant(int variant);

/* `setting` is NAME=VALUE, or several with spaces between. */
bool game_set(life_game *game, int variant, const char *setting, lab_error *error);

/* False if the settings and the rule contradict each other. */
bool game_is_sound(const life_game *game, int variant, lab_error *error);

/* In the form that game_set reads. The caller frees it. */
char *game_settings(const life_game *game, int variant);

int count_states(const life_game *game);

static inline bool has_ground(const life_game *game) {
    return game->family == ACTIVE_GROUND || game->family == PREDATORS_ON_GROUND;
}

void list_games(FILE *out);

void list_params(FILE *out);
