/* A field that lives on the device, and one rung that steps it. Functions die on a CUDA error. */
#pragma once

#include "history.h"
#include "problem.h"

typedef struct {
    const life_problem *problem; /* for its game, edges and resizes; not its start */
    life_method method;
    bool makes_births;
    life_call call;
    life_plane ground; /* without memory in most variants */
    int64_t generation;

    /* For noticing a stop. While `history` is not empty, `origin` holds its first generation. */
    life_history history;
    uint8_t *d_origin, *d_candidate;
    int64_t origin_generation;
    life_survey *d_surveys;
} life_world;

/* Its `step` is NULL if the rung has no method for this game. */
life_method method_for(const life_rung *rung, const life_game *game);

/* What a world of this size takes on the device. */
double world_bytes(const life_problem *problem, life_method method, life_size size);

/* The field starts empty. */
void world_open(life_world *world, const life_problem *problem, const life_rung *rung,
                life_size size, int multiprocessors);
void world_close(life_world *world);

/* Takes the field's size too, and makes it generation 0. */
void world_load(life_world *world, const life_field *field);

/* Gives `field` the world's size, if it has another. */
void world_store(life_world *world, life_field *field);

/* Keeps the top-left part. */
void world_resize(life_world *world, life_size size);

/* Takes over the cells, the ground and the generation of a world of the same size. */
void world_adopt(life_world *world, const life_world *other);

/* Sets a box of the cells or of the ground. What lies outside the field is left out. */
void world_paint(life_world *world, bool ground, life_box box, int state);

/* Only steps: no resize, and no stop. */
void world_advance(life_world *world, int64_t generations);

/* Runs up to generation `until`, with the problem's resizes, and stops early if the problem
 * watches for that. */
life_outcome world_run(life_world *world, int64_t until);

int64_t world_population(life_world *world);

/* For world.c: the part of world_run that watches for a stop, and its end after an edit. */
life_outcome world_watch(life_world *world, int64_t until);
void world_stop_watching(life_world *world);

static inline size_t plane_bytes(life_plane plane) {
    return plane.pitch * (size_t)plane.size.height * (size_t)plane.size.depth;
}
