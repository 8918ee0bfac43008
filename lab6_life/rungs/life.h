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

typedef enum {
    LAYOUT_BYTES, /* a byte a cell, and no gaps */
    LAYOUT_WORDS, /* the same, but each row starts at a multiple of 4 bytes */
    LAYOUT_BITS   /* a bit a cell, as bits.cuh describes */
} life_layout;

/* A field, or its map of active ground, in device memory. */
typedef struct {
    life_size size;
    life_layout layout;
    size_t pitch; /* bytes from a row to the next */
    uint8_t *d_bytes;
} life_gpu_field;

/* Any variant, as the kernels see it. A cell adds up the weights of its neighbours' states, and
 * becomes d_table[(ground * states + state) * sums + sum]. Where a variant counts two kinds of
 * neighbour, one of the second kind outweighs all of the first, so the sum gives both counts. */
typedef struct {
    int radius;
    bool diamond; /* von Neumann's neighbourhood, not Moore's square */
    bool solid;   /* it reaches into the layers above and below */
    int states, sums;
    const uint16_t *d_weights;
    const uint8_t *d_table;
    bool sums_fit_a_byte; /* with the cell's own weight added */

    /* With two states and 8 neighbours these say it all: bit n is for n live neighbours. */
    unsigned born, survives;
} life_table;

typedef struct {
    life_gpu_field cells;
    uint8_t *d_next;         /* laid out like `cells` */
    const uint8_t *d_ground; /* likewise, or NULL */
    bool torus;
    life_table table;
    int multiprocessors;
    long long birth; /* for a student's variant 11; the driver sets that cell for the other rungs */
    int generations; /* how many d_next is ahead: 1, unless the rung raises it */
    int most_generations;
} life_call;

typedef int life_kernel(life_call *call);
life_kernel textbook_life, tiles_life, bits_life, tuned_bits_life, tuned_bytes_life;

typedef struct {
    life_kernel *step;
    life_layout layout;
} life_method;

/* A rung has one method for the rules that fit one bit a cell, and perhaps one for the rest. */
typedef struct {
    life_method one_bit, other;
    bool makes_births;
} life_rung;

size_t gpu_field_pitch(life_layout layout, int width);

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
int gpu_field_survey(life_gpu_field field, const uint8_t *d_other, life_survey *d_survey);

/* A student's solution. */
int solve(uint8_t *d_next, const uint8_t *d_cells, const uint8_t *d_ground, int width, int height,
          int depth, long long birth);

#ifdef __cplusplus
}
#endif
