/* Checking a field too large for the CPU. News travels one radius a generation, so a patch depends
 * only on the cone of cells around it, which the CPU can afford. */
#pragma once

#include "../problem.h"

enum { CONES = 10 };

typedef struct {
    life_box box;
    life_field cells;
} life_patch;

/* The most generations, up to `wanted`, for which all the cones take about `seconds` of one thread.
 */
int64_t affordable_generations(const life_problem *problem, life_size size, int64_t wanted,
                               double seconds);

/* The corners, the middles of the edges and two random places, `generations` after `base`, which
 * is generation `first`. The caller frees their cells. */
void follow_cones(const life_problem *problem, const life_field *base, int64_t first,
                  int64_t generations, life_patch *patches);
