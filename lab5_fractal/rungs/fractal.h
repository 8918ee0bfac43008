/* The C interface between lab 5's driver and its kernels. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { MANDELBROT, JULIA, NEWTON } fractal_kind;
typedef enum { F32, F64, DEEP } fractal_precision;

/* Element [y][x] is the point
 *
 *     center + pixel * ((x * stride - half_width) + i (y * stride + first_row - half_height))
 *
 * A whole picture has stride 1 and first_row 0; the window draws in parts. */
typedef struct {
    fractal_kind kind;
    fractal_precision precision;
    int power;
    uint32_t iterations;
    double c_re, c_im, center_re, center_im, pixel;
    int columns, rows, stride, first_row, half_width, half_height;

    const double *d_orbit; /* for DEEP: re and im of the centre's z, from 0 until it escapes */
    uint32_t orbit_length;

    uint32_t count_floor; /* a little under the lowest count in view; the colours start there */

    uint32_t *d_counts;
    float *d_ends;      /* two floats a pixel on how it stopped, for smooth colours; or NULL */
    unsigned *d_ticket; /* 0 before the first call, and again after each */
} fractal_call;

/* Each returns CUDA's status. */
typedef int fractal_kernel(const fractal_call *call);
fractal_kernel textbook_fractal, tiles_fractal, deferred_fractal, interiors_fractal, tuned_fractal;

/* Rung 1's kernel, in blocks of any shape. */
int launch_pixel_kernel(const fractal_call *call, int block_width, int block_height);

typedef struct {
    fractal_kernel *run;
} fractal_rung;

enum { PALETTES = 4 };

/* Colours the rows that `call` has computed, in an RGBA image of the whole picture whose row 0 is
 * at the bottom. Without d_ends the colours come in bands. */
int paint_fractal(const fractal_call *call, int palette, uint32_t *d_image, int width, int height);

/* A student's solution. */
int solve(uint32_t *d_counts, int width, int height, double center_re, double center_im,
          double span, uint32_t iterations);

#ifdef __cplusplus
}
#endif
