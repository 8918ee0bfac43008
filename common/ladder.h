/* Runs a lab's rungs on one problem: check first, then time. */
#pragma once

#include "lab.h"

/* One problem, as the runner sees it. Every function receives `context`. */
typedef struct {
    void *context;
    /* Optional. Why this rung cannot run, which the runner frees, or NULL if it can. */
    char *(*obstacle)(void *context, const lab_rung *rung);
    void (*upload)(void *context, const lab_rung *rung);
    /* Poisons the output. It is called before every run. */
    void (*poison)(void *context, const lab_rung *rung);
    int (*launch)(void *context, const lab_rung *rung);
    void (*download)(void *context, const lab_rung *rung);
    lab_verdict (*check)(void *context, const lab_rung *rung);
    bool overwrites_inputs; /* so that they are uploaded before every run */
    double work;            /* a run's rate is this over its milliseconds */
    /* Optional, as a pair. A rung is skipped unless its scratch fits, and has it until it is done.
     */
    size_t (*scratch_bytes)(void *context, const lab_rung *rung);
    void (*take_scratch)(void *context, void *d_scratch, size_t bytes);
} lab_job;

static inline bool ladder_includes(const lab_session *lab, const lab_rung *rung) {
    return lab->rungs >> (rung - lab->info->ladder) & 1;
}

/* The rung of that name, or else the row that ends the ladder. */
const lab_rung *ladder_find(const lab_rung *ladder, const char *name);

/* Adds a run to `record` for every rung that was asked for. False if all were skipped. Under
 * `sampling` nothing is checked. */
bool ladder_run(const lab_session *lab, const lab_job *job, lab_record *record);
lab_run *ladder_run_rung(const lab_session *lab, const lab_job *job, const lab_rung *rung,
                         lab_record *record);

/* Warns, once, if `units` of work for each rung would keep the emulator busy for over a minute. */
void ladder_warn_if_slow(lab_session *lab, double units, int blocks);
