/* What became of one submission. score.h weighs it later, so a new rubric needs no new run. */
#pragma once

#include "../../cuemu/checker/measures.h"
#include "judge.h"

typedef enum {
    STAGE_BUILD,
    STAGE_RESULTS,
    STAGE_CHECKER,
    STAGE_METHOD,
    STAGE_SPEED,
    STAGES
} stage_kind;
typedef enum { NOT_RUN, PASSED, FAILED } stage_state;

typedef struct {
    stage_state state;
    const char *summary, *detail; /* a line and some lines; either may be NULL */
} stage;

/* Something for the instructor to look at. It takes no points. */
typedef struct {
    const char *text;
    double doubt; /* from 0 to 1: how likely it is that a person would give another grade */
} outcome_flag;

/* What the compiler or the checker said of one line. */
typedef struct {
    const char *file; /* as it was handed in */
    int line;
    bool is_fault; /* and not a warning */
    const char *text;
} line_finding;

/* What labgrade run needs to meet a failure again. */
typedef struct {
    const char *trial; /* or NULL */
    uint64_t seed;
    bool needs_checker;
} failed_case;

enum { MOST_FLAGS = 8, MOST_FINDINGS = 32 };

typedef struct {
    bool is_source;
    bool needs_gpu;    /* it uses a part of CUDA that the emulator lacks, so nothing is known */
    bool needs_person; /* such as a whole program, whose results only its author can read */
    bool was_on_gpu;
    stage stages[STAGES];

    /* Of a source whose results are wrong: how near it came, from 0 to 1, and why. */
    double progress;
    const char *progress_reason;

    /* Of one that fails: a few words that are the same for everyone who made its mistake. */
    const char *mistake;

    failed_case replay;

    int flag_count, finding_count;
    outcome_flag flags[MOST_FLAGS];
    line_finding findings[MOST_FINDINGS];

    bool was_measured;
    double measures[MEASURES];

    bool has_shape; /* of a result file: it can be read, and has as many values as the result */
    sketch sketch;  /* of a result file, if it holds numbers */
    double ms;
    int rung_count;
    rung_time rungs[MOST_TIMED_RUNGS];
} outcome;

extern const char *const stage_names[STAGES], *const state_names[];

/* Both drop what there is no more room for. */
void add_flag(outcome *result, double doubt, const char *text);
void add_finding(outcome *result, line_finding found);

/* It then has no share, and a flag with the reason. */
void leave_for_a_person(outcome *result, const char *reason);

/* Speed earns points, and fails nobody. */
bool outcome_passed(const outcome *result);

/* The first stage that failed, or else the results. */
const stage *deciding_stage(const outcome *result);
