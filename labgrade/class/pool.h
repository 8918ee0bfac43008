/* Running many jobs side by side, each in a process of its own. */
#pragma once

#include "../base.h"

typedef struct {
    const char *label;
    size_t count;
    int at_once;
    const char *logs; /* a folder for what each job says if it fails */
    void (*run)(size_t job, void *context);
    void *context;
} job_pool;

/* Runs jobs first, first + step, and so on. */
void run_pool(const job_pool *pool, size_t first, size_t step);

/* What a job said as it failed, or NULL. */
const char *job_complaint(const char *logs, size_t job);

/* One line that is redrawn on a terminal, and otherwise a new one every ten seconds. */
void show_progress(const char *label, size_t done, size_t count);
