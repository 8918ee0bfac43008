/* Any bytes as an array. What is read must come back the same from every format. */
#include <math.h>

#include "array.h"
#include "fuzz.h"

static bool read_bytes(char *bytes, size_t size, array_request request, array_shape shape,
                       lab_array *array) {
    lab_error error = {0};
    FILE *in = fmemopen(bytes, size, "rb");
    REQUIRE(in);
    bool is_read = array_read_shaped(in, "input", request, shape, array, &error);
    REQUIRE(fclose(in) == 0 && (is_read || error.message[0]));
    return is_read;
}

static void write_and_read(const lab_array *array, const char *name) {
    char *bytes;
    size_t size;
    FILE *out = text_open(&bytes, &size);
    array_write(out, name, array);
    text_close(out);
    lab_array again;
    array_want want = array->layers                ? WANT_LAYERS
                      : array->rows == array->cols ? WANT_SQUARE
                                                   : WANT_ANY;
    REQUIRE(read_bytes(bytes, size, (array_request){array->type, want, false}, (array_shape){0},
                       &again));
    REQUIRE(again.rows == array->rows && again.cols == array->cols);
    for (size_t i = 0; i < array_count(array); i++)
        REQUIRE(array_get(&again, i) == array_get(array, i));
    free(again.data);
    free(bytes);
}

/* The size chooses the request, so that any file is a seed as it is. */
void try_input(char *text, size_t size) {
    static const array_type types[] = {ARRAY_F32, ARRAY_F64, ARRAY_U8};
    array_request request = {types[size % 3], (array_want)(size % 5), size % 7 == 0};
    array_shape shape = {.rows = size % 11 < 3 ? size % 4 : 0,
                         .cols = size % 11 < 3 ? 1 + size % 11 : 0};
    lab_array array;
    if (size == 0 || !read_bytes(text, size, request, shape, &array)) return;
    expect_no_refusal();
    if (!request.allow_non_finite && array_count(&array) < 1000) {
        write_and_read(&array, "a.npy");
        write_and_read(&array, "a.mtx");
        if (array.rows == array.cols) write_and_read(&array, size % 2 ? "a.txt" : "a.csv");
    }
    free(array.data);
}
