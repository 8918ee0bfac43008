/* A packing as a picture: a circle around each point, as wide as the least distance. */
#pragma once

#include <stdio.h>

typedef struct {
    int contacts; /* pairs at the least distance */
    int rattlers; /* circles that touch no other */
} packing_contacts;

packing_contacts count_contacts(const double *xy, int points);

/* SVG if `path` ends so, and otherwise PNG. The y axis points up. */
void draw_packing(FILE *out, const char *path, const double *xy, int points);
