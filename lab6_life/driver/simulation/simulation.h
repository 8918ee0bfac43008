/* A field that lives on the device, and one rung that steps it. Functions die on a CUDA error. */
#pragma once

#include "../problem.h"
#include "history.h"

typedef struct {
    const life_problem *problem; /* for its rule, edges and resizes; not its start */
    const life_rung *rung;
    life_call call;
    int64_t generation;

    /* For noticing a stop. While `history` is not empty, `origin` holds its first generation. */
    life_history history;
    uint8_t *d_origin, *d_candidate;
    int64_t origin_generation;
    life_survey *d_surveys;
} life_simulation;

/* What a simulation of this size takes on the device. */
double simulation_bytes(const life_problem *problem, const life_rung *rung, life_size size);

/* The field starts empty. */
void simulation_open(life_simulation *sim, const life_problem *problem, const life_rung *rung,
                     life_size size, int multiprocessors);
void simulation_close(life_simulation *sim);

/* Takes the field's size too, and makes it generation 0. */
void simulation_load(life_simulation *sim, const life_field *field);

/* Gives `field` the simulation's size, if it has another. */
void simulation_store(life_simulation *sim, life_field *field);

/* Keeps the top-left part. */
void simulation_resize(life_simulation *sim, life_size size);

/* Takes over the cells, the ground and the generation of a simulation of the same size. */
void simulation_adopt(life_simulation *sim, const life_simulation *other);

/* Sets a box of the cells or of the ground. What lies outside the field is left out. */
void simulation_paint(life_simulation *sim, bool ground, life_box box, int state);

/* Only steps: no resize, and no stop. */
void simulation_advance(life_simulation *sim, int64_t generations);

/* Runs up to generation `until`, with the problem's resizes, and stops early if the problem
 * watches for that. */
life_outcome simulation_run(life_simulation *sim, int64_t until);

int64_t simulation_population(life_simulation *sim);

static inline size_t gpu_field_bytes(life_gpu_field field) {
    return field.pitch * (size_t)field.size.height * (size_t)field.size.depth;
}
