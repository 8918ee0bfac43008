/* What a problem should give. */
#pragma once

#include "cones.h"

typedef struct {
    const life_problem *problem;
    life_outcome outcome;
    life_field field;

    /* If `witness` is not NULL, that one-generation rung made the field, and the CPU the patches.
     */
    const char *witness;
    life_patch patches[CONES];
    int64_t cone_generations;
} life_answer;

life_answer answer_on_cpu(const life_problem *problem, int threads);

/* The cones reach as far back as all threads can follow in `seconds`. */
life_answer answer_by_cones(const life_problem *problem, int multiprocessors, double seconds);

void answer_free(life_answer *answer);

/* Roughly how long these generations would take one CPU thread. */
double cpu_seconds(const life_problem *problem, int64_t generations);

/* Where the run ends, according to the one-generation rung. */
int64_t generations_on_device(const life_problem *problem, int multiprocessors);

/* The cells of every generation, added up. */
double count_updates(const life_problem *problem, int64_t generations);
