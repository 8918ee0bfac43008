/* Lab 6's ladder. Each rung's `code` is a life_rung. */
#pragma once

#include "lab.h"
#include "simulation/simulation.h"

extern const lab_rung life_ladder[];

const lab_rung *rung_named(const char *name);
