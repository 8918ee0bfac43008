/* A matrix expression as a graph in which equal subexpressions are one node. */
#pragma once

#include "error.h"

enum { MAT_A, MAT_B, MAT_I, MAT_INPUTS }; /* the first nodes of every graph */
enum { MAT_NONE = -1, MAT_MOST_STEPS = 96, MAT_MOST_NODES = MAT_INPUTS + MAT_MOST_STEPS };
enum { MAT_MOST_DEPTH = 64, MAT_MOST_DEGREE = 64, MAT_MOST_LENGTH = 1000 };

/* The product x y, or the sum alpha x + beta y. A sum whose y is MAT_NONE only scales x. */
typedef struct {
    bool is_product;
    int x, y;
    double alpha, beta;
} mat_node;

/* Operands come before the nodes that use them. */
typedef struct {
    mat_node nodes[MAT_MOST_NODES];
    int count, root;
    int degree; /* the most factors in any term, once multiplied out */
} mat_expr;

/* On failure the message shows the expression with a caret under the fault. */
bool mat_parse(const char *text, mat_expr *expr, lab_error *error);

/* The node equal to `node`, added if need be. MAT_NONE if the graph is full. */
int mat_intern(mat_expr *expr, mat_node node);

/* The same function with every bracket multiplied out. False if that is too long. */
bool mat_multiply_out(const mat_expr *expr, mat_expr *expanded);
