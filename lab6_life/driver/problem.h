/* From the user's choices and files to one problem. */
#pragma once

#include "field.h"
#include "rule/variants.h"

enum { NOT_CHOSEN = -1, MOST_RESIZES = 64 };

typedef struct {
    int64_t generation;
    life_size size;
} life_resize;

/* What the flags, or the window's controls, ask for. A side of 0 was not given. */
typedef struct {
    int variant, torus; /* or NOT_CHOSEN */
    const char *rule, *input, *activity;
    const char *params; /* of --param, or NULL */
    life_size size;
    bool size_is_one_number, until_stable;
    uint64_t seed;
    double density;
    int64_t generations;
    life_resize resizes[MOST_RESIZES]; /* by rising generation */
    int resize_count;
} life_choices;

typedef struct {
    int variant;
    life_rule rule;
    bool torus, until_stable;
    uint64_t seed;
    double density;
    int64_t generations;
    life_resize resizes[MOST_RESIZES];
    int resize_count;
    life_field start;
} life_problem;

/* Settles all but the cells of a problem that has no input file. */
bool problem_plan(const life_choices *choices, life_problem *problem, lab_error *error);

/* Asked before the start is made, when the problem lacks only its cells. */
typedef bool life_room_check(const life_problem *problem, const void *context, lab_error *error);

/* On success the caller frees problem->start. */
bool problem_make(const life_choices *choices, life_room_check *has_room, const void *context,
                  life_problem *problem, lab_error *error);

/* Fills the cells, and leaves the ground as it is. */
void fill_at_random(life_field *field, const life_rule *rule, uint64_t seed, double density);

/* The field's size at its largest. */
life_size largest_size(const life_problem *problem);

/* The first resize that follows `generation` or a later one, or NULL. */
const life_resize *next_resize(const life_problem *problem, int64_t generation);

/* The cell that becomes 1 after the step from `generation`, or -1. */
long long birth_after(const life_problem *problem, life_size size, int64_t generation);

typedef enum { STOP_LIMIT, STOP_EXTINCT, STOP_STILL, STOP_PERIODIC } life_stop;
extern const char *const stop_names[];

typedef struct {
    int64_t generation;
    life_stop stop;
    int64_t period;
} life_outcome;

life_outcome outcome_of_repeat(int64_t earlier, int64_t generation);
short_text format_stop(life_outcome outcome); /* "periodic, with period 2" */

/* Variant 11 is never stable. */
static inline bool watches_for_stops(const life_problem *problem) {
    return problem->until_stable && problem->rule.family != RANDOM_BIRTHS;
}
