/* A field as a PNG. The layers of a 3D field lie side by side, in reading order. */
#pragma once

#include "../field.h"
#include "../rule/variants.h"

/* A small field is enlarged. In one with a side over `largest`, a pixel shows the highest state
 * of its cells. */
void field_write_png(FILE *out, const life_rule *rule, const life_field *field, int largest);
