#include "../rungs/tiled.h"
#include "lab.h"

static const mat_kernels global = {.product = global_product, .sum = grid_sum, .uses_tile = true};
static const mat_kernels textbook = {
    .product = textbook_product, .sum = grid_sum, .uses_tile = true};
static const mat_kernels strips = {.product = strips_product, .sum = grid_sum};
static const mat_kernels registers = {.product = registers_product, .sum = grid_sum};
static const mat_kernels vectors = {.product = vectors_product, .sum = grid_sum};
static const mat_kernels pipelined = {.product = pipelined_product, .sum = grid_sum};
static const mat_kernels mma = {.tensor = &mma_product, .sum = grid_sum};
static const mat_kernels wgmma = {.tensor = &wgmma_product, .sum = grid_sum};
static const mat_kernels tuned = {
    .product = tuned_product, .tensor = &fastest_product, .sum = grid_sum};
static const mat_kernels starter = {.is_starter = true};

const lab_rung tiled_ladder[] = {
    {"global", "lab 3's kernel on a grid", &global, 1.5, false},
    {"textbook", "shared tiles", &textbook, 6, false},
    {"strips", "8 results a thread", &strips, 2.2, false},
    {"registers", "8 x 8 results a thread", &registers, 0.5, false},
    {"vectors", "four floats a load", &vectors, 0.4, false},
    {"pipelined", "double buffering", &pipelined, 4, false},
    {"mma", "tensor cores, on floats split in two", &mma, 0, false},
    {"wgmma", "Hopper's tensor cores and copy engine", &wgmma, 0, false},
    {"tuned", "the fastest for this card and size", &tuned, 4, false},
    {"starter", "your own starter.cu; runs only when named", &starter, 6, true},
    {0}};
