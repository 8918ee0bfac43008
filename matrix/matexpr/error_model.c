#include "error_model.h"

#include <math.h>

/* The statistical model needs rounding errors that cancel. Those of a user's data may not, nor
 * those of elements so alike that each sum rounds the same way as the last. */
bool mat_needs_worst_case(const mat_problem *problem) {
    if (problem->files[MAT_A] || problem->files[MAT_B]) return true;
    if (problem->plan.input[MAT_I] != MAT_NONE) return true;
    /* In a high power every element inherits the same error, and sooner in a small matrix. */
    size_t degree = (size_t)problem->expr.degree;
    if (degree > 16 || (degree > 5 && problem->width < 2 * degree)) return true;
    lab_range range = problem->range;
    double width = (double)problem->width, size = fmax(fabs(range.low), fabs(range.high));
    /* Terms of a second product vary less than the elements do, by the square root of W. */
    return (range.high - range.low) * sqrt(2 / width) <= 2 * width * MAT_ROUNDOFF * size;
}

double mat_worst_case_factor(const mat_problem *problem) {
    const mat_expr *expr = &problem->expr;
    double roundings[MAT_MOST_NODES] = {1, 1, 0}; /* a file's values are rounded when read */
    for (int i = MAT_INPUTS; i <= expr->root; i++) {
        const mat_node *node = &expr->nodes[i];
        roundings[i] = roundings[node->x] + (node->y == MAT_NONE ? 0 : roundings[node->y]) +
                       (node->is_product ? (double)problem->width : 3);
    }
    return expm1(roundings[expr->root] * MAT_ROUNDOFF);
}

double mat_scaling_variance(double scale) {
    int roundings = (fabs(scale) != 1) + ((float)scale != scale);
    return roundings * scale * scale * MAT_ROUNDING_VARIANCE;
}
