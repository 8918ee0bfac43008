/* The parameters of an exercise, read from the head of its C function `reference`:
 *
 *     void reference(int n, const float x[n], float y[n])
 *
 * A const array is an input, any other array is an output, and the trials set the rest. */
#pragma once

#include "../base.h"

enum { MOST_PARAMETERS = 24, MOST_AXES = 3 };

typedef enum { ROLE_WHOLE, ROLE_REAL, ROLE_INPUT, ROLE_OUTPUT, ROLES } parameter_role;

typedef struct {
    const char *name, *type; /* the type of an array is that of one element, without const */
    parameter_role role;
    int slot;                    /* its place among those of its role */
    const char *axes[MOST_AXES]; /* C expressions, and NULL after the last */
} parameter;

typedef struct signature {
    parameter all[MOST_PARAMETERS];
    int count, of_role[ROLES];
    int line;
    bool has_body; /* a handout may hold only the head */

    /* Those that the function `inputs` takes, if there is one, and NULL after them. */
    bool has_inputs_function;
    const parameter *for_inputs[MOST_PARAMETERS + 1];
} signature;

#define EACH_PARAMETER(name, of)                                                                   \
    for (const parameter *name = (of)->all; name < (of)->all + (of)->count; name++)

static inline bool is_array(const parameter *which) { return which->role >= ROLE_INPUT; }

/* Dies, with the line, on a head that it cannot use. */
const signature *read_signature(const char *path);

/* NULL if there is none. */
const parameter *find_parameter(const signature *of, const char *name);

/* "int n, const float x[n], float y[n]", or with pointers, as `solve` has them. */
const char *list_parameters(const signature *of, bool as_pointers);
