#include "../rungs/matmul.h"
#include "lab.h"

static const mat_kernels textbook = {.product = textbook_product, .sum = block_sum};
static const mat_kernels shared = {.product = shared_product, .sum = block_sum};
static const mat_kernels fused = {.fused = fused_function};
static const mat_kernels starter = {.is_starter = true};

const lab_rung matmul_ladder[] = {
    {"textbook", "one block, one thread an element", &textbook, 2, false},
    {"shared", "A and B in shared memory", &shared, 2, false},
    {"fused", "the whole function in one launch", &fused, 2, false},
    {"starter", "your own starter.cu; runs only when named", &starter, 2, true},
    {0}};
