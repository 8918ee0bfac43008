/* Arithmetic past double, through GMP. The last two functions need can_go_deep to be true. */
#pragma once

#include "view.h"

bool has_gmp(void);

static inline bool can_go_deep(const fractal_view *view) {
    return has_gmp() && view->kind == MANDELBROT && view->power == 2;
}

/* Adds `by`, and keeps the digits that a pixel of this size can show, and a few more. */
void shift_decimal(decimal *number, double by, double pixel);

/* Writes re and im of the centre's z from 0, for up to iterations + 1 values or until one has
 * escaped. Returns how many. */
uint32_t compute_orbit(const fractal_view *view, double *orbit);

/* The count of the point at an offset from the centre, in pixels, by direct iteration. It stops
 * when |z|^2 is above `limit`. */
uint32_t count_precisely(const fractal_view *view, double x, double y, double limit);
