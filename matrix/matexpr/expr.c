#include "expr.h"

#include <stdlib.h>
#include <string.h>

#include "host.h"

int mat_intern(mat_expr *expr, mat_node node) {
    if (!node.is_product && node.y != MAT_NONE && node.y < node.x)
        node = (mat_node){false, node.y, node.x, node.beta, node.alpha};
    for (int i = MAT_INPUTS; i < expr->count; i++) {
        const mat_node *known = &expr->nodes[i];
        if (known->is_product == node.is_product && known->x == node.x && known->y == node.y &&
            known->alpha == node.alpha && known->beta == node.beta)
            return i;
    }
    if (expr->count == MAT_MOST_NODES) return MAT_NONE;
    expr->nodes[expr->count] = node;
    return expr->count++;
}

enum { MOST_TERMS = 16, MOST_FACTORS = 12 };

/* A scalar times a row of inputs. Like terms are kept apart, as a student may leave them. */
typedef struct {
    double scale;
    int length;
    int factors[MOST_FACTORS];
} term;

typedef struct {
    int count;
    term terms[MOST_TERMS];
} polynomial;

static bool add_scaled(polynomial *sum, const polynomial *part, double scale) {
    if (sum->count + part->count > MOST_TERMS) return false;
    for (int i = 0; i < part->count; i++) {
        sum->terms[sum->count] = part->terms[i];
        sum->terms[sum->count++].scale *= scale;
    }
    return true;
}

static bool multiply(polynomial *product, const polynomial *x, const polynomial *y) {
    if (x->count * y->count > MOST_TERMS) return false;
    for (const term *left = x->terms; left < x->terms + x->count; left++) {
        for (const term *right = y->terms; right < y->terms + y->count; right++) {
            if (left->length + right->length > MOST_FACTORS) return false;
            term *both = &product->terms[product->count++];
            *both = *left;
            memcpy(both->factors + left->length, right->factors,
                   (size_t)right->length * sizeof(int));
            both->length += right->length;
            both->scale *= right->scale;
        }
    }
    return true;
}

static bool build_graph(const polynomial *sum, mat_expr *expr) {
    *expr = (mat_expr){.count = MAT_INPUTS, .root = MAT_NONE};
    for (const term *t = sum->terms; t < sum->terms + sum->count; t++) {
        int node = t->factors[0];
        for (int i = 1; i < t->length && node != MAT_NONE; i++)
            node = mat_intern(expr, (mat_node){true, node, t->factors[i], 0, 0});
        if (node == MAT_NONE) return false;
        expr->root = mat_intern(expr, (mat_node){false, node, expr->root, t->scale, 1});
        if (expr->root == MAT_NONE) return false;
    }
    return true;
}

bool mat_multiply_out(const mat_expr *expr, mat_expr *expanded) {
    polynomial *of = host_alloc((size_t)expr->count, sizeof *of);
    for (int i = 0; i < MAT_INPUTS; i++) of[i] = (polynomial){1, {{1, 1, {i}}}};
    bool fits = true;
    for (int i = MAT_INPUTS; i <= expr->root && fits; i++) {
        const mat_node *node = &expr->nodes[i];
        if (node->is_product) fits = multiply(&of[i], &of[node->x], &of[node->y]);
        else
            fits = add_scaled(&of[i], &of[node->x], node->alpha) &&
                   (node->y == MAT_NONE || add_scaled(&of[i], &of[node->y], node->beta));
    }
    fits = fits && build_graph(&of[expr->root], expanded);
    free(of);
    return fits;
}
