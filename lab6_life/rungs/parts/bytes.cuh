/* What rungs 1 and 2 share, in plain C: finding a cell, and the rule of each variant. */
#pragma once

#include "../life.h"
#include "cuda_try.h"

/* Where a coordinate lies in the field, or -1 past a dead edge. */
__device__ inline int bring_inside(int at, int size, bool torus) {
    if (at >= 0 && at < size) return at;
    return torus ? (at % size + size) % size : -1; /* in C, -1 % size is -1 */
}

/* In a flat field, at any coordinates. */
__device__ inline uint8_t cell_at(const uint8_t *cells, int x, int y, int width, int height,
                                  bool torus) {
    x = bring_inside(x, width, torus);
    y = bring_inside(y, height, torus);
    return x < 0 || y < 0 ? 0 : cells[(size_t)y * width + x];
}

__device__ inline size_t index_of(life_size size, int x, int y, int z) {
    return ((size_t)z * size.height + y) * size.width + x;
}

/* The row at any coordinates, or NULL past a dead edge. */
__device__ inline const uint8_t *row_at(const life_call *call, int y, int z) {
    y = bring_inside(y, call->cells.size.height, call->torus);
    z = bring_inside(z, call->cells.size.depth, call->torus);
    return y < 0 || z < 0 ? NULL : &call->cells.d_bytes[index_of(call->cells.size, 0, y, z)];
}

__device__ inline int state_at(const life_call *call, const uint8_t *row, int x) {
    x = bring_inside(x, call->cells.size.width, call->torus);
    return row && x >= 0 ? row[x] : 0;
}

__device__ inline int is_in(life_range kind, int state) {
    return state >= kind.low && state <= kind.high;
}

/* How far the neighbourhood reaches left and right in the row at (dy, dz). Below 0 it has no cell
 * in that row. */
__device__ inline int reach_of(life_shape shape, int dy, int dz) {
    return shape.diamond ? shape.radius - abs(dy) - abs(dz) : shape.radius;
}

__device__ inline int next_among_predators(const life_rule *rule, int state, int prey, int all,
                                           bool active) {
    if (state == 2) {
        bool stays = active ? counts_have(&rule->active, all) : all <= rule->param[CROWD];
        return stays ? 2 : 0;
    }
    bool hunted = prey == rule->param[PREY] && all - prey == rule->param[HUNTERS];
    if (hunted && (state == 0 || rule->param[CONVERT])) return 2;
    if (state == 0) return counts_have(&rule->born, prey);
    return active ? counts_have(&rule->active, prey) : counts_have(&rule->survives, prey);
}

/* `first` counts the neighbours of the first kind, and `all` those of both kinds. Most variants
 * have one kind, and then the two are equal. */
__device__ inline int next_state(const life_rule *rule, int state, int first, int all,
                                 bool active) {
    bool born = counts_have(&rule->born, first), survives = counts_have(&rule->survives, all);
    if (rule->family == PLAIN) {
        if (state == 0) return born;
        if (state == 1 && survives) return 1;
        return state + 1 < rule->states ? state + 1 : 0;
    }
    switch (rule->family) {
    case JUST_DEAD: return state == 1 ? (survives ? 1 : 2) : born;
    case NEWBORN: return state == 0 ? 2 * born : survives;
    case BLOCKED: return state == 0 ? born : state == 1 ? survives : 2;
    case UNCOUNTED_NEWBORN: return state == 0 ? 2 * born : state == 1 ? survives : 1;
    case DELAYED_DEATH: return state == 0 ? born : survives ? 1 : state == 1 ? 2 : 0;
    case TWO_POPULATIONS:
        if (state > 0) return survives ? state : 0;
        if (!counts_have(&rule->born, all - first)) return born;
        return born ? rule->param[TIE] : 2;
    case PREDATORS:
    case PREDATORS_ON_GROUND: return next_among_predators(rule, state, first, all, active);
    case THREE_AGES:
        if (state < 2) return state == 0 ? born : 2;
        return survives ? min(state + 1, rule->param[OLD]) : 0;
    case SIXTY_AGES:
        if (state == 0) return born;
        return survives && state < rule->param[DEATH] ? state + 1 : 0;
    default: return state == 0 ? born : active ? counts_have(&rule->active, all) : survives;
    }
}
