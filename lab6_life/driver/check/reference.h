/* The CPU's answer. It spells each variant out in plain C, and uses none of the kernels' tables. */
#pragma once

#include "../problem.h"

/* One generation in place, without variant 11's birth. */
void reference_step(const life_rule *rule, bool torus, life_field *field, int threads);

/* The whole problem. The caller frees *end. */
life_outcome reference_run(const life_problem *problem, int threads, life_field *end);

/* Roughly what a cell and a generation cost one thread. */
double reference_seconds_a_cell(const life_rule *rule);
