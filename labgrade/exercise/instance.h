/* One problem of an exercise: its numbers, its inputs, and the outputs that are right. */
#pragma once

#include "check.h"
#include "glue.h"

typedef struct {
    size_t item_bytes, rows, cols;
    bool is_real, is_signed;
    void *data; /* of an output: as the reference has left it */

    /* Of an output: for each element, the size that an error is measured against. */
    double *scales;
} typed_array;

typedef struct {
    const signature *of;
    solution_shape shape;
    typed_array arrays[MOST_PARAMETERS]; /* each at its parameter's place */
} instance;

static inline size_t typed_count(const typed_array *array) { return array->rows * array->cols; }
static inline size_t typed_bytes(const typed_array *array) {
    return typed_count(array) * array->item_bytes;
}

static inline typed_array *array_of(instance *problem, const parameter *which) {
    return &problem->arrays[which - problem->of->all];
}

/* Both need only the signature and the shape's numbers filled in. The first runs the reference. The
 * second reads what save_instance left in `folder`, and dies if that holds no such problem. */
void make_instance(instance *problem, const char *library, uint64_t seed);
void load_instance(instance *problem, const char *folder);
void save_instance(const instance *problem, const char *folder);

/* The array's values, or others of its type, as floats or doubles. */
lab_array widened(const typed_array *array, const void *data);

/* `original` is what `found` was widened from, or NULL if it was read from a file. */
lab_verdict compare_output(const typed_array *right, const lab_array *found, const void *original,
                           double tolerance);

/* An estimate of the least tolerance that the same sums would need, in another order and in the
 * arrays' own precision. */
double rounding_error(instance *problem, const char *narrow_library);
