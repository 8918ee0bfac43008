/* The device's memory for one view. */
#pragma once

#include "view.h"

/* The counts, how each pixel ended, and its colour. */
enum { CANVAS_BYTES_A_PIXEL = 16 };

/* A call for the whole picture, with its buffers. With `coloured` it has room for d_ends. */
fractal_call canvas_open(const fractal_view *view, bool coloured);

/* Points the call at another view of the same size, and for deep zoom uploads its orbit. */
void canvas_aim(fractal_call *call, const fractal_view *view);
void canvas_close(fractal_call *call);

/* What the orbit takes, on the host and again on the device. */
double orbit_bytes(const fractal_view *view);

/* Writes an image from paint_fractal as a PNG, with the imaginary axis pointing up. Spoils it. */
void write_image(FILE *out, uint32_t *image, int width, int height);
