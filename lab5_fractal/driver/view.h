/* What to draw: a row of the course's table, changed by the flags. */
#pragma once

#include "../rungs/fractal.h"
#include "lab.h"

enum {
    FRACTAL_VARIANTS = 25,
    MOST_POWER = 64,
    MOST_SIDE = 65535,
    MOST_ITERATIONS = 100000000,
    MOST_DIGITS = 400
};

/* Offsets from the centre are doubles, and must not underflow. */
#define LEAST_SPAN 1e-280
#define MOST_SPAN 1e6

/* A number as it was written, with all of its digits. */
typedef struct {
    char text[MOST_DIGITS + 1];
} decimal;

typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): it is in reading order
    fractal_kind kind;
    int power;
    double c_re, c_im;
    decimal center_re, center_im;
    double span;
    int width, height;
    uint32_t iterations;
    fractal_precision precision;
    int palette;
} fractal_view;

/* Each ends with NULL. */
extern const char *const kind_names[], *const precision_names[], *const palette_names[];

extern const lab_rung fractal_ladder[];

/* Sets the kind, the power and C. */
void apply_variant(fractal_view *view, int variant);
void list_fractals(FILE *out);

/* Whether rounding in `precision` is large enough to distort the picture. */
bool is_too_fine(const fractal_view *view, fractal_precision precision);

/* The flags that give this view. The caller frees them. */
char *view_as_flags(const fractal_view *view);

static inline size_t count_pixels(const fractal_view *view) {
    return (size_t)view->width * (size_t)view->height;
}
