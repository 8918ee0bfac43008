/* The C interface between the packing's driver and its kernels. Functions return CUDA's status.
 * A configuration is P pairs x, y in the unit square, and K of them follow each other. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MOST_POINTS = 512, MOST_TABLE_POINTS = 32 };

/* A configuration's score is its least distance. `solve` is a student's. */
typedef int packing_scorer(float *d_scores, const float *d_points, int points, int configs);
packing_scorer textbook_scores, solve;

/* Some steps of all K searches. */
typedef struct {
    int points, configs;
    uint64_t seed;
    int64_t first_step;
    int steps;
} packing_round;

/* The search of moves.h, in place. */
int resident_steps(packing_round round, float *d_points, float *d_scores);

/* What one of `tuned`'s searches remembers between rounds. All zero means that it has not begun. */
typedef struct {
    float record; /* the best distance since it last began afresh */
    int stale_steps, restarts;
} packing_search;

typedef struct {
    packing_round round;
    bool has_start; /* d_points holds the user's configuration, K times */
    double best;    /* so far; a candidate that cannot beat it is not polished */
    float *d_points;
    packing_search *d_searches;
    int most_polished, polish_steps;    /* candidates in one round, and about how long for each */
    double *d_candidates, *d_distances; /* each search's best of the round */
    double
        *distances; /* on the host, after the call: of those candidates, or 0 if one was given up */
} tuned_call;

int tuned_steps(const tuned_call *call);

/* How many searches keep one multiprocessor busy. */
int tuned_searches_a_multiprocessor(int points, int threads_a_multiprocessor);

#ifdef __cplusplus
}
#endif
