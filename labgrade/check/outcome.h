/* What became of one submission. Points are given later, so a new rubric needs no new run. */
#pragma once

#include "judge.h"

typedef enum { STAGE_BUILD, STAGE_RESULTS, STAGE_CHECKER, STAGE_SPEED, STAGES } stage_kind;
typedef enum { NOT_RUN, PASSED, FAILED } stage_state;

typedef struct {
    stage_state state;
    const char *summary, *detail; /* a line and some lines; either may be NULL */
} stage;

typedef struct {
    bool is_source;
    bool needs_gpu; /* it uses a part of CUDA that the emulator lacks, so nothing is known */
    bool was_on_gpu;
    stage stages[STAGES];
    const char *remark; /* for the instructor, or NULL */
    sketch sketch;      /* of a result file, if it holds numbers */
    double ms;
    int rung_count;
    rung_time rungs[MOST_TIMED_RUNGS];
} outcome;

extern const char *const stage_names[STAGES], *const state_names[];

/* Speed earns points, and fails nobody. */
bool outcome_passed(const outcome *result);

/* The first stage that failed, or else the results. */
const stage *deciding_stage(const outcome *result);

void print_outcome(FILE *out, const outcome *result);

/* A comma, the key, and the text or null. */
void put_json_member(FILE *out, const char *key, const char *text);
void put_outcome_json(FILE *out, const lab_task *task, const outcome *result);
