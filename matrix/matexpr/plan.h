/* An expression as a row of steps over a few W x W buffers. */
#pragma once

#include "expr.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Buffer `to` becomes the product x y, or alpha x + beta y. A sum may overwrite an operand, and a
 * product never does. When a sum only scales, y is x and beta is 0. */
typedef struct {
    bool is_product;
    int x, y, to;
    double alpha, beta;
} mat_step;

typedef struct {
    mat_step steps[MAT_MOST_STEPS];
    int count, products;
    int buffers, result;
    int input[MAT_INPUTS]; /* the buffer where each starts, or MAT_NONE if it is not used */
} mat_plan;

/* A buffer is reused once its value is no longer needed, those of A and B included, and the steps
 * are ordered to need few. */
mat_plan mat_make_plan(const mat_expr *expr);

#ifdef __cplusplus
}
#endif
