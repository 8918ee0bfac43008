/* The C interface between lab 6's driver and its kernels. Functions return CUDA's status. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "rule.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    int width, height, depth; /* a flat field has depth 1 */
} life_size;

/* A field, or its map of active ground, in device memory. */
typedef struct {
    life_size size;
    int planes;   /* bits a cell, laid out as parts/bits.cuh describes; or 0 for a byte a cell */
    size_t pitch; /* bytes from a row to the next */
    uint8_t *d_bytes;
} life_gpu_field;

enum { MOST_GENERATIONS_A_LAUNCH = 8 };

/* A rung reads `cells`, and writes a later generation to d_next. */
typedef struct {
    life_gpu_field cells;
    uint8_t *d_next;       /* laid out like `cells` */
    life_gpu_field ground; /* its d_bytes is NULL in most variants */
    bool torus;
    life_rule rule;
    int multiprocessors;
    int most_generations;
    int generations; /* how many d_next is ahead: 1, unless the rung raises it */
    /* Variant 11's cell for each generation ahead, or -1. The driver sets the last of them. */
    long long births[MOST_GENERATIONS_A_LAUNCH];
} life_call;

typedef int life_kernel(life_call *call);
life_kernel textbook_life, tiles_life, bits_life, tuned_life;

/* Each of those hands on the rules that are not Life-like. */
life_kernel textbook_any_rule, tiles_any_rule, bits_any_rule, tuned_any_rule;

typedef struct {
    life_kernel *step;
    bool packs_bits;
    bool makes_births; /* so that the driver sets none */
} life_rung;

size_t gpu_field_pitch(int planes, int width);

/* Each cell of `to` becomes the highest state in a square of `from`, `stride` cells wide. The
 * first square starts at (left, top), and outside `from` all is empty. */
int gpu_field_copy(life_gpu_field to, life_gpu_field from, int left, int top, int stride);

typedef struct {
    int x, y, z;
    life_size size;
} life_box;

/* The box lies inside the field. */
int gpu_field_fill(life_gpu_field field, life_box box, int state);

typedef struct {
    unsigned long long hash, population;
} life_survey;

/* Adds to *d_survey. With `d_other`, it surveys the cells that differ from those there. */
int gpu_field_survey(life_gpu_field field, uint8_t *d_other, life_survey *d_survey);

/* A student's solution. */
int solve(uint8_t *d_next, const uint8_t *d_cells, const uint8_t *d_ground, int width, int height,
          int depth, long long birth);

#ifdef __cplusplus
}
#endif
