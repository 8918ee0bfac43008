/* One rung's search, as the driver sees it: what it is asked, when it ends, and what it found. */
#pragma once

#include "../rungs/packing.h"
#include "lab.h"

typedef struct {
    int points, configs;
    uint64_t seed;
    const double *start; /* the user's configuration, or NULL */
    int64_t steps;       /* it ends at the first of these three */
    double seconds, target;
    int multiprocessors;
    bool emulated;
} packing_task;

typedef struct {
    double ms, distance;
} packing_gain;

typedef struct {
    const char *name;
    packing_task task;
    double best[2 * MOST_POINTS], distance; /* the distance is the CPU's, in double */
    int64_t steps;
    const char *stop; /* "steps", "time", "target" or "interrupted" */
    double kernel_ms, copy_ms, total_ms;
    lab_verdict verdict;
    uint64_t hash;       /* of all the final configurations of the local search */
    packing_gain *gains; /* the best so far, each time it rose */
    size_t gain_count;
    double began_ms, shown_ms;
} packing_run;

typedef struct {
    void (*run)(packing_run *run, packing_scorer *scorer);
    packing_scorer *scorer;
    int most_points;
    int device_bytes_a_point;
} packing_rung;

enum { MOST_RUNS = 4 };
extern const lab_rung packing_ladder[];

/* The rungs, and the same search as the first with no device at all. */
void climb_with_copies(packing_run *run, packing_scorer *scorer);
void climb_on_device(packing_run *run, packing_scorer *scorer);
void optimise(packing_run *run, packing_scorer *scorer);
void climb_on_cpu(packing_run *run);

/* The polish ends within about 1e-13 of an optimum, which must count as reaching it. */
static inline bool reaches(double distance, double target) { return distance >= target - 1e-12; }

/* For the rungs. */
void search_begin(packing_run *run);
/* Keeps the configuration if it is the best so far, and returns its distance. */
double search_offer(packing_run *run, const double *xy);
/* If not, it sets `stop`. A wrong result also ends a search. */
bool search_goes_on(packing_run *run);
/* Keeps the worse of this verdict and the run's. */
void search_judge(packing_run *run, lab_verdict verdict);

/* All K configurations, as the user gave them or at random. The caller frees them. */
float *starting_points(const packing_task *task);

/* From now on Ctrl-C ends the searches and not the program. */
void catch_interrupts(void);
bool was_interrupted(void);
