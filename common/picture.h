/* PNG pictures. */
#pragma once

#include "array.h"

/* Rows of red, green and blue bytes, top row first. Write errors stay on the stream. */
void picture_write(FILE *out, const unsigned char *rgb, unsigned width, unsigned height);

/* A matrix as a heat map about 512 pixels wide: red above zero, blue below, green where a value is
 * not finite. Returns its caption, which the caller frees. */
char *picture_heat_map(FILE *out, const lab_array *matrix, const char *name);
