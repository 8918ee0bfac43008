/* What a warm-up's task.c is written with. The judge calls its `trial` for each of its `sizes`,
 * and then looks at the checker's findings, the result and the budget. */
#pragma once

typedef struct {
    int rows, columns; /* a list has one row */
} shape;

typedef struct {
    const char *name;
    int rows, columns;
    float *host;     /* an input's values, or the values that the result should have */
    float *argument; /* what to pass to solve */
} array;

/* task.c defines these. The list ends with {0}, and begins with the size that teaches most. */
extern const shape sizes[];
void trial(shape size);

/* From this call on, a trial's arrays are in the host's memory, and not in the device's. */
void keep_arrays_on_host(void);

/* Whole numbers from `low` to `high`, so that every right answer is exact. */
array input(const char *name, int rows, int columns, int low, int high);
/* A trial has one result. Its `host` starts as zeros, and so does a cleared one's `argument`. */
array result(const char *name, int rows, int columns);
array cleared_result(const char *name, int rows, int columns);

typedef enum {
    THREADS,
    GLOBAL_READS,
    GLOBAL_WRITES,
    GLOBAL_BY_ONE_THREAD,
    SHARED_BY_ONE_THREAD,
    ATOMICS,
    SECTORS,
    COSTS
} cost;

/* Sets a budget for this trial. `advice` is shown if the kernels go over it. */
void allow(cost which, long most, const char *advice);
/* The budget of a kernel that needs no loop over the elements. */
void allow_one_element_a_thread(void);
