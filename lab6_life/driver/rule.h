/* Rule strings. The lab sheet lists the notations. */
#pragma once

#include <stdint.h>

#include "error.h"

enum {
    MOST_RADIUS = 32,
    MOST_COUNT = (2 * MOST_RADIUS + 1) * (2 * MOST_RADIUS + 1),
    MOST_STATES = 256
};

/* A set of neighbour counts. */
typedef struct {
    uint64_t bits[MOST_COUNT / 64 + 1];
} life_counts;

static inline bool counts_have(const life_counts *counts, int n) {
    return counts->bits[n / 64] >> n % 64 & 1;
}

/* Reads a list such as "1,3..5" or "3-5", which may be empty. Returns where it ends, or NULL. */
const char *counts_parse(const char *text, life_counts *counts);

/* With `joint` between the ends of a range. The caller frees it. */
char *counts_text(const life_counts *counts, const char *joint);

typedef struct {
    int radius;
    bool diamond, solid;        /* von Neumann; three dimensions */
    int states;                 /* above 2, a cell that fails to survive steps through the rest */
    life_counts born, survives; /* a cell never counts itself */
} life_rule;

int count_neighbours(const life_rule *rule);

/* Reads up to the colon, if there is one. */
bool rule_parse(const char *text, life_rule *rule, lab_error *error);

/* In a notation that Golly knows, if any is. The caller frees it. */
char *rule_text(const life_rule *rule);

/* What a suffix such as :T100,80 asks for. The width is 0 without one. */
typedef struct {
    bool torus;
    int width, height;
} life_grid;

bool grid_parse(const char *rule, life_grid *grid, lab_error *error);
