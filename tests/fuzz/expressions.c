/* Any text as a matrix expression. On 1 x 1 matrices its plan must compute what its graph says. */
#include <math.h>

#include "fuzz.h"
#include "matexpr/plan.h"

static const double inputs[MAT_INPUTS] = {0.75, -1.25, 1};

static void check_plan(const mat_expr *expr) {
    double nodes[MAT_MOST_NODES] = {0}, buffers[MAT_MOST_NODES];
    for (int i = 0; i < expr->count; i++) {
        const mat_node *node = &expr->nodes[i];
        if (i < MAT_INPUTS) nodes[i] = inputs[i];
        else if (node->is_product) nodes[i] = nodes[node->x] * nodes[node->y];
        else
            nodes[i] = node->alpha * nodes[node->x] +
                       (node->y == MAT_NONE ? 0 : node->beta * nodes[node->y]);
    }
    mat_plan plan = mat_make_plan(expr);
    for (int b = 0; b < MAT_MOST_NODES; b++) buffers[b] = NAN;
    for (int i = 0; i < MAT_INPUTS; i++)
        if (plan.input[i] != MAT_NONE) buffers[plan.input[i]] = inputs[i];
    bool is_finite = true;
    for (const mat_step *step = plan.steps; step < plan.steps + plan.count; step++) {
        REQUIRE(step->to < plan.buffers);
        REQUIRE(!step->is_product || (step->to != step->x && step->to != step->y));
        double x = buffers[step->x], y = buffers[step->y];
        buffers[step->to] = step->is_product ? x * y : step->alpha * x + step->beta * y;
        is_finite &= !isinf(buffers[step->to]);
    }
    REQUIRE(!is_finite || buffers[plan.result] == nodes[expr->root]);
}

void try_input(char *text, size_t size) {
    (void)size;
    mat_expr expr, expanded;
    lab_error error;
    if (!mat_parse(text, &expr, &error)) return;
    check_plan(&expr);
    if (mat_multiply_out(&expr, &expanded)) check_plan(&expanded);
}
