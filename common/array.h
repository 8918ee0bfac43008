/* Arrays of numbers, and their files: .npy, Matrix Market and text. docs/files.md has the rules. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "error.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    ARRAY_F32,
    ARRAY_F64,
    ARRAY_U32 /* only written, never read */,
    ARRAY_U8
} array_type;

/* How finely a text file was printed. `significant` is 0 when the values are exact. */
typedef struct {
    int significant; /* the most digits in any number */
    int last_place;  /* the smallest power of ten that any number shows */
} array_digits;

/* Row-major. A vector is one column. */
typedef struct {
    array_type type;
    size_t rows, cols;
    bool is_vector; /* one axis in a .npy file */
    void *data;
    array_digits digits;
    size_t layers; /* if not 0, a .npy file has three axes, and this many layers share the rows */
} lab_array;

/* What the caller hopes for. It settles text that could be read two ways, such as "1,5" or a first
 * line "2 2". Only WANT_LAYERS admits three axes. The caller still checks the shape. */
typedef enum {
    WANT_ANY,
    WANT_SQUARE,
    WANT_VECTOR,
    WANT_ROWS /* any number of them */,
    WANT_LAYERS
} array_want;

typedef struct {
    array_type type;
    array_want want;
    bool allow_non_finite; /* in a result NaN is a wrong answer, not a broken file */
} array_request;

/* On success the caller frees array->data. The contents, not the name, decide the format. */
bool array_read(const char *path, array_request request, lab_array *array, lab_error *error);

/* The size that the caller expects, with 0 for what it does not know. It settles which lines and
 * columns of a text file are data, and admits raw binary. The caller still checks the shape. */
typedef struct {
    size_t rows, cols;
    size_t other_cols; /* a second width that will do */
    bool is_whole;     /* raw binary holds integers */
    bool is_quiet;     /* no notices of what was skipped */
} array_shape;

/* One long list of as many values has the shape too. */
static inline bool array_has_shape(size_t rows, size_t cols, array_shape shape) {
    if (!shape.rows) return cols == shape.cols;
    size_t count = rows * cols;
    return (count == shape.rows * shape.cols || count == shape.rows * shape.other_cols) &&
           (rows == shape.rows || rows == 1 || cols == 1);
}

/* Reads `file`, or opens `path` if that is NULL. */
bool array_read_shaped(FILE *file, const char *path, array_request request, array_shape shape,
                       lab_array *array, lab_error *error);

/* array_read from an open stream, which `path` names in messages. */
bool array_read_from(FILE *file, const char *path, array_request request, lab_array *array,
                     lab_error *error);

/* The extension of `path` picks the format. Write errors stay on the stream. */
bool array_can_write(const char *path);
void array_write(FILE *out, const char *path, const lab_array *array);

enum { SKETCH_VALUES = 16 };

/* The sums of the magnitudes in 16 equal parts, which tell one result from another. */
typedef struct {
    bool is_known;
    double sums[SKETCH_VALUES];
} sketch;

sketch array_sketch(const lab_array *array);

/* Views of values that the caller keeps: one column, and rows of columns. */
static inline lab_array array_vector(array_type type, void *data, size_t count) {
    lab_array vector = {type, count, 1, true, data, {0, 0}, 0};
    return vector;
}

static inline lab_array array_matrix(array_type type, void *data, size_t rows, size_t cols) {
    lab_array matrix = {type, rows, cols, false, data, {0, 0}, 0};
    return matrix;
}

static inline size_t array_count(const lab_array *array) { return array->rows * array->cols; }

static inline size_t array_item_size(array_type type) {
    return type == ARRAY_F64 ? sizeof(double) : type == ARRAY_U8 ? 1 : sizeof(float);
}

static inline bool array_is_whole(array_type type) { return type == ARRAY_U32 || type == ARRAY_U8; }

static inline double array_get(const lab_array *array, size_t i) {
    if (array->type == ARRAY_U8) return ((const uint8_t *)array->data)[i];
    if (array->type == ARRAY_U32) return ((const uint32_t *)array->data)[i];
    return array->type == ARRAY_F32 ? ((const float *)array->data)[i]
                                    : ((const double *)array->data)[i];
}

static inline void array_set(lab_array *array, size_t i, double value) {
    if (array->type == ARRAY_F32) ((float *)array->data)[i] = (float)value;
    else if (array->type == ARRAY_U8) ((uint8_t *)array->data)[i] = (uint8_t)value;
    else ((double *)array->data)[i] = value;
}

#ifdef __cplusplus
}
#endif
