#include "plan.h"

#include <string.h>

typedef struct {
    const mat_expr *expr;
    const bool *y_first;
    int readers[MAT_MOST_NODES]; /* steps still to come that read each node */
    int buffer[MAT_MOST_NODES];
    bool busy[MAT_MOST_NODES];
    mat_plan plan;
} scheduler;

static void count_readers(scheduler *s, int index) {
    if (index == MAT_NONE || s->readers[index]++ > 0 || index < MAT_INPUTS) return;
    count_readers(s, s->expr->nodes[index].x);
    count_readers(s, s->expr->nodes[index].y);
}

static int take_buffer(scheduler *s) {
    int buffer = 0;
    while (s->busy[buffer]) buffer++;
    s->busy[buffer] = true;
    if (buffer >= s->plan.buffers) s->plan.buffers = buffer + 1;
    return buffer;
}

static void release_operands(scheduler *s, const mat_node *node) {
    if (--s->readers[node->x] == 0) s->busy[s->buffer[node->x]] = false;
    if (node->y != MAT_NONE && --s->readers[node->y] == 0) s->busy[s->buffer[node->y]] = false;
}

static void schedule_node(scheduler *s, int index) {
    if (index == MAT_NONE || s->buffer[index] != MAT_NONE) return;
    const mat_node *node = &s->expr->nodes[index];
    schedule_node(s, s->y_first[index] ? node->y : node->x);
    schedule_node(s, s->y_first[index] ? node->x : node->y);
    if (!node->is_product) release_operands(s, node);
    s->buffer[index] = take_buffer(s);
    if (node->is_product) release_operands(s, node);

    bool scales = node->y == MAT_NONE;
    s->plan.products += node->is_product;
    s->plan.steps[s->plan.count++] =
        (mat_step){node->is_product, s->buffer[node->x], s->buffer[scales ? node->x : node->y],
                   s->buffer[index], node->alpha,        scales ? 0 : node->beta};
}

static mat_plan schedule(const mat_expr *expr, const bool *y_first) {
    scheduler s = {.expr = expr, .y_first = y_first};
    count_readers(&s, expr->root);
    for (int i = 0; i < MAT_MOST_NODES; i++)
        s.buffer[i] = i < MAT_INPUTS && s.readers[i] ? take_buffer(&s) : MAT_NONE;
    memcpy(s.plan.input, s.buffer, sizeof s.plan.input);
    schedule_node(&s, expr->root);
    s.plan.result = s.buffer[expr->root];
    return s.plan;
}

/* Each node has one choice: which operand to compute first. The best order for a graph is NP-hard,
 * so this changes one or two choices at a time for as long as that saves a buffer. */
mat_plan mat_make_plan(const mat_expr *expr) {
    bool y_first[MAT_MOST_NODES] = {false};
    mat_plan best = schedule(expr, y_first);
    for (bool improved = true; improved;) {
        improved = false;
        for (int i = MAT_INPUTS; i < expr->count; i++) {
            for (int j = i; j < expr->count; j++) {
                bool tried[MAT_MOST_NODES];
                memcpy(tried, y_first, sizeof tried);
                tried[i] = !y_first[i];
                tried[j] = !y_first[j];
                mat_plan plan = schedule(expr, tried);
                if (plan.buffers >= best.buffers) continue;
                best = plan;
                memcpy(y_first, tried, sizeof tried);
                improved = true;
            }
        }
    }
    return best;
}
