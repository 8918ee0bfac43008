/* What the parts of the judge share. */
#pragma once

#include <stdbool.h>

#include "../../cuemu/checker/embedding.h"
#include "warmup.h"

enum { MOST_ARRAYS = 4 };

/* arrays.c: those of the running trial. */
typedef struct {
    array inputs[MOST_ARRAYS], result;
    int input_count;
    bool is_on_host;
} trial_arrays;
extern trial_arrays arrays;
void free_arrays(void);
/* The result as solve left it. The caller frees this. */
float *fetch_result(void);
bool is_untouched(float value);

/* accesses.c: all that the kernels of the running trial did. */
void watch_kernels(void);
void forget_accesses(void);
long cost_of(cost which);
/* The last write to a cell, or NULL. */
const cuemu_access *last_write_to(const float *cell, int *writes);

/* budget.c */
void clear_budget(void);
bool has_budget(void);
bool is_within_budget(void);
void show_budget(void);

/* cells.c */
int count_wrong_cells(const float *got);
void show_wrong_cells(const float *got);
