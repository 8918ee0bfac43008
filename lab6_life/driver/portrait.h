/* A field as a PNG. The layers of a 3D field lie side by side, in reading order. */
#pragma once

#include "field.h"
#include "game.h"

/* A small field is enlarged. In one with a side over `largest`, a pixel shows the highest state
 * of its cells. */
void draw_portrait(FILE *out, const life_game *game, const life_field *field, int largest);
