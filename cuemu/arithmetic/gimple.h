/* Reads the listing that gcc makes under -fdump-tree-optimized-raw-lineno-asmname. It has one
 * operation a line, with its type, and is the same on every processor. */
#pragma once

#include <stdbool.h>

typedef enum { TYPE_UNKNOWN, TYPE_INT, TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE } value_type;

enum { MOST_OPERANDS = 3, NO_SOURCE = -1 };

typedef struct {
    const char *text; /* NULL past the last operand */
    int source;       /* the statement that gives it its value, or NO_SOURCE */
    int from_block;   /* in a phi */
} operand;

typedef struct {
    const char *operation; /* such as mult_expr, or phi, or the symbol that is called */
    const char *result;
    operand operands[MOST_OPERANDS];
    value_type type;
    bool is_call, is_users;
    int line, block;
    int step; /* from 0, in the function */
} statement;

typedef struct {
    int first_block, last_block;
} loop;

typedef struct {
    const char *symbol;
    statement *statements;
    loop *loops;
    int count, loop_count, steps;
} function;

/* Cuts the next function out of *listing, which it changes and points into. False at the end. The
 * caller frees `statements` and `loops`. */
bool read_function(char **listing, function *into);

bool is_literal(const operand *value);
