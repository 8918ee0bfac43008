/* A result, for a terminal. */
#include <math.h>
#include <stdlib.h>

#include "session.h"

enum { COLUMNS = 80, MOST_ROWS = 32, MOST_REAL_ROWS = 12, REAL_WIDTH = 11, MOST_LISTED = 64 };

/* Whole numbers take only the room of the largest, so that a field of cells shows as a picture. */
static int width_of(const lab_array *result) {
    double largest = 1;
    for (size_t i = 0; i < array_count(result); i++) {
        double value = array_get(result, i);
        if (value != rint(value) || value < 0 || value > 1e9) return REAL_WIDTH;
        largest = fmax(largest, value);
    }
    return 2 + (int)log10(largest);
}

const char *corner_of(const char *path) {
    lab_array result;
    lab_error error;
    if (!array_read(path, (array_request){ARRAY_F64, WANT_LAYERS, true}, &result, &error))
        die_of(&error);
    int width = width_of(&result);
    bool is_list = result.cols == 1;
    size_t room = (size_t)(COLUMNS / width), count = array_count(&result),
           cols = is_list || result.cols > room ? room : result.cols,
           rows =
               (size_t)fmin((double)result.rows, width == REAL_WIDTH ? MOST_REAL_ROWS : MOST_ROWS),
           shown = is_list ? (size_t)fmin((double)count, MOST_LISTED) : rows * cols;
    const char *text = is_list ? textf("The result has %zu value%s", count, count == 1 ? "" : "s")
                               : textf("The result has %zu rows of %zu", result.rows, result.cols);
    text = textf("%s%s:\n", text, shown < count ? ", and begins" : "");
    for (size_t i = 0; i < shown; i++) {
        double value = array_get(&result, is_list ? i : i / cols * result.cols + i % cols);
        text = textf("%s%*.*g%s", text, width, count == 1 || width != REAL_WIDTH ? 9 : 4, value,
                     (i + 1) % cols && i + 1 < shown ? "" : "\n");
    }
    free(result.data);
    return text;
}
