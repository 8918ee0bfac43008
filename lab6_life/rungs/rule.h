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

typedef struct {
    life_family family;

    /* From the rule string. */
    int radius;
    bool diamond;               /* von Neumann's neighbourhood, not Moore's square */
    bool solid;                 /* it reaches into the layers above and below */
    int states;                 /* above 2, a cell that fails to survive steps through the rest */
    life_counts born, survives; /* a cell never counts itself */

    /* From --param. */
    int param[WHOLE_PARAMS];
    double share;       /* of the second kind of cell, in the random start */
    life_counts active; /* what a cell survives on, on active ground */
} life_rule;

static inline int count_neighbours(const life_rule *rule) {
    int r = rule->radius;
    if (rule->solid) return rule->diamond ? 6 : 26;
    return rule->diamond ? 2 * r * (r + 1) : 4 * r * (r + 1);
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

static inline bool has_ground(const life_rule *rule) {
    return rule->family == ACTIVE_GROUND || rule->family == PREDATORS_ON_GROUND;
}

static inline bool has_predators(const life_rule *rule) {
    return rule->family == PREDATORS || rule->family == PREDATORS_ON_GROUND;
}

static inline bool has_ages(const life_rule *rule) {
    return rule->family == THREE_AGES || rule->family == SIXTY_AGES;
}

static inline bool counts_two_kinds(const life_rule *rule) {
    return rule->family == TWO_POPULATIONS || has_predators(rule) || has_ages(rule);
}

/* Two states on 8 neighbours, like Life itself. */
static inline bool is_life_like(const life_rule *rule) {
    return count_states(rule) == 2 && count_neighbours(rule) == 8 && !has_ground(rule);
}
