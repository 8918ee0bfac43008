#include "job.h"

static const reduce_rung textbook = {&textbook_kernel, &textbook_kernel};
static const reduce_rung sequential = {.reduction = &sequential_kernel};
static const reduce_rung coarse = {.reduction = &coarse_kernel};
static const reduce_rung shuffles = {.reduction = &shuffles_kernel};
static const reduce_rung blocks = {.scan = &blocks_kernel};
static const reduce_rung tuned = {&tuned_reduction, &tuned_scan};
static const reduce_rung starter = {NULL, NULL};

const lab_rung reduce_ladder[] = {
    {"textbook", "the variant's own scheme, a launch a step", &textbook, 10, false},
    {"sequential", "reductions: a tree in shared memory", &sequential, 110, false},
    {"coarse", "reductions: 16 values a thread", &coarse, 15, false},
    {"shuffles", "reductions: shuffles for the tree", &shuffles, 15, false},
    {"blocks", "prefixes: a work-efficient scan in each block", &blocks, 250, false},
    {"tuned", "one launch; for prefixes, with look-back", &tuned, 40, false},
    {"starter", "your own starter.cu; runs only when named", &starter, 10, true},
    {0}};
