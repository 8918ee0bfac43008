/* The C interface between lab 3's driver and its kernels. */
#pragma once

#include "matexpr/kernels.h"

#ifdef __cplusplus
extern "C" {
#endif

mat_sum block_sum;
mat_product textbook_product, shared_product;
mat_fused fused_function;
mat_solution solve;

#ifdef __cplusplus
}
#endif
