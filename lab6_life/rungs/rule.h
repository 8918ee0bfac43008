/* A rule is all that decides a cell's next state: the neighbourhood, the counts for birth and
 * survival, and what the variant adds. The driver settles it, and the kernels follow it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Marks a function that both the driver and the kernels call. */
#ifdef __CUDACC__
#define HOST_AND_DEVICE static inline __host__ __device__
#else
#define HOST_AND_DEVICE static inline
#endif

enum {
    MOST_RADIUS = 32,
    MOST_COUNT = (2 * MOST_RADIUS + 1) * (2 * MOST_RADIUS + 1),
    MOST_OF_TWO_KINDS = 255, /* neighbours, where two kinds are counted */
    MOST_STATES = 256
};

/* A set of neighbour counts. */
typedef struct {
    uint64_t bits[MOST_COUNT / 64 + 1];
} life_counts;

HOST_AND_DEVICE bool counts_have(const life_counts *counts, unsigned n) {
    return counts->bits[n / 64] >> n % 64 & 1;
}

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
    WHOLE_PARAMS
} life_param;

/* Which cells are a cell's neighbours. */
typedef struct {
    int radius;
    bool diamond; /* von Neumann's neighbourhood, not Moore's square */
    bool solid;   /* it reaches into the layers above and below */
} life_shape;

typedef struct {
    life_family family;

    /* From the rule string. */
    life_shape shape;
    int states;                 /* above 2, a cell that fails to survive steps through the rest */
    life_counts born, survives; /* a cell never counts itself */

    /* From --param. */
    int param[WHOLE_PARAMS];
    double share;       /* of the second kind of cell, in the random start */
    life_counts active; /* what a cell survives on, on active ground */
} life_rule;

static inline int count_neighbours(const life_rule *rule) {
    int r = rule->shape.radius;
    if (rule->shape.solid) return rule->shape.diamond ? 6 : 26;
    return rule->shape.diamond ? 2 * r * (r + 1) : 4 * r * (r + 1);
}

/* With those that the variant adds. */
static inline int count_states(const life_rule *rule) {
    switch (rule->family) {
    case PLAIN: return rule->states;
    case RANDOM_BIRTHS:
    case ACTIVE_GROUND: return 2;
    case THREE_AGES: return rule->param[OLD] + 1;
    case SIXTY_AGES: return rule->param[DEATH] + 1;
    default: return 3;
    }
}

HOST_AND_DEVICE bool has_ground(life_family family) {
    return family == ACTIVE_GROUND || family == PREDATORS_ON_GROUND;
}

HOST_AND_DEVICE bool has_predators(life_family family) {
    return family == PREDATORS || family == PREDATORS_ON_GROUND;
}

HOST_AND_DEVICE bool has_ages(life_family family) {
    return family == THREE_AGES || family == SIXTY_AGES;
}

HOST_AND_DEVICE bool counts_two_kinds(life_family family) {
    return family == TWO_POPULATIONS || has_predators(family) || has_ages(family);
}

HOST_AND_DEVICE bool has_eight_neighbours(life_shape shape) {
    return shape.radius == 1 && !shape.diamond && !shape.solid;
}

/* Two states on 8 neighbours, like Life itself. */
static inline bool is_life_like(const life_rule *rule) {
    return (rule->family == PLAIN || rule->family == RANDOM_BIRTHS) && rule->states == 2 &&
           has_eight_neighbours(rule->shape);
}

/* The states from `low` to `high`. */
typedef struct {
    int low, high;
} life_range;

/* The states that every variant counts among a cell's neighbours. */
HOST_AND_DEVICE life_range first_kind(life_family family, const int *param) {
    life_range states = {1, 1};
    if (family == NEWBORN || (family == DELAYED_DEATH && param[DYING_COUNT])) states.high = 2;
    if (has_ages(family)) {
        states.low = family == THREE_AGES ? 2 : param[ADULT];
        states.high = param[OLD] - 1;
    }
    return states;
}

/* A variant that counts two kinds of neighbour also needs their total. */
HOST_AND_DEVICE life_range both_kinds(life_family family) {
    life_range states = {family == THREE_AGES ? 2 : 1, MOST_STATES - 1};
    return states;
}
