/* The C interface between lab 4's driver and its kernels. */
#pragma once

#include "matexpr/kernels.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Below this W, tiles of 128 x 128 are too few to keep a large card busy. */
enum { LARGE_TILES_FROM = 1800 };

mat_sum grid_sum;
mat_product global_product, textbook_product, strips_product, registers_product, vectors_product,
    pipelined_product, tuned_product;
extern const mat_tensor_product mma_product, wgmma_product, fastest_product;
mat_solution solve;

#ifdef __cplusplus
}
#endif
