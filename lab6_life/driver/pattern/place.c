/* Laying a pattern on a field. */
#include <inttypes.h>
#include <string.h>

#include "pattern.h"

bool pattern_whole_size(const life_pattern *pattern, bool solid, life_size *size,
                        lab_error *error) {
    const lab_array *array = &pattern->array;
    size_t layers = array->layers ? array->layers : solid ? array->cols : 1;
    if (!solid && layers > 1)
        return fail(error, EXIT_BAD_INPUT,
                    "%s has three dimensions, and the rule two. Add --variant 17, "
                    "or a --rule such as 3D4..6/5.",
                    pattern->path);
    if (solid && !array->layers && array->rows != layers * layers)
        return fail(error, EXIT_BAD_INPUT,
                    "%s has %zu rows of %zu cells, which is not a cube. Give its "
                    "--size as WxHxD.",
                    pattern->path, array->rows, array->cols);
    if (array->cols > MOST_SIDE || array->rows / layers > MOST_SIDE || layers > MOST_DEPTH)
        return fail(error, EXIT_BAD_INPUT,
                    "%s is too large: a side has at most %d cells, and the depth %d.",
                    pattern->path, MOST_SIDE, MOST_DEPTH);
    *size = (life_size){(int)array->cols, (int)(array->rows / layers), (int)layers};
    return true;
}

static bool refuse_state(const life_pattern *pattern, long line, int state, int states,
                         lab_error *error) {
    fail(error, EXIT_BAD_INPUT, "a cell has the state %d, and here the states are 0 to %d.", state,
         states - 1);
    return pattern_blame(pattern, line, error);
}

static bool place_array(const life_pattern *pattern, life_size size, int states, uint8_t *cells,
                        lab_error *error) {
    const lab_array *array = &pattern->array;
    if (array->cols != (size_t)size.width || array_count(array) != count_cells(size) ||
        (array->layers && array->layers != (size_t)size.depth)) {
        size_t layers = array->layers ? array->layers : 1;
        return fail(error, EXIT_BAD_INPUT,
                    "the sizes differ: %s is a whole field of %zux%zu%s, but this one is %s.",
                    pattern->path, array->cols, array->rows / layers,
                    layers > 1 ? format_short("x%zu", layers).text : "", format_size(size).text);
    }
    const uint8_t *values = array->data;
    for (size_t i = 0; i < count_cells(size); i++)
        if ((cells[i] = values[i]) >= states)
            return refuse_state(pattern, 0, values[i], states, error);
    return true;
}

/* Cells that fall outside the field are left out. */
static void lay_runs(const cell_runs *runs, int64_t dx, int64_t dy, life_size size,
                     uint8_t *cells) {
    for (size_t i = 0; i < runs->count; i++) {
        const cell_run *run = &runs->runs[i];
        int64_t y = run->y + dy, from = run->x + dx, to = from + run->length;
        if (from < 0) from = 0;
        if (to > size.width) to = size.width;
        if (y >= 0 && y < size.height && from < to)
            memset(cells + index_of(size, (int)from, (int)y, size.depth / 2), run->state,
                   (size_t)(to - from));
    }
}

bool pattern_place(const life_pattern *pattern, life_size size, int states, uint8_t *cells,
                   uint8_t *ground, lab_error *error) {
    if (pattern->array.data) return place_array(pattern, size, states, cells, error);
    const cell_runs *live = &pattern->cells;
    if (live->highest_state >= states)
        return refuse_state(pattern, live->highest_line, live->highest_state, states, error);
    if (ground && pattern->ground.highest_state > 1)
        return refuse_state(pattern, pattern->ground.highest_line, pattern->ground.highest_state, 2,
                            error);
    int64_t width = live->right - live->left, height = live->bottom - live->top;
    if (width > size.width || height > size.height)
        return fail(error, EXIT_BAD_INPUT,
                    "%s: the pattern is %" PRId64 "x%" PRId64 ", larger than the field "
                    "of %s. Use a larger --size.",
                    pattern->path, width, height, format_size(size).text);
    /* The file's own frame is centred if it is believable, so a saved field comes back in place. */
    bool by_frame = pattern->width >= live->right && pattern->height >= live->bottom &&
                    pattern->width > 0 && pattern->height > 0 && pattern->width <= size.width &&
                    pattern->height <= size.height;
    int64_t dx =
        by_frame ? (size.width - pattern->width) / 2 : (size.width - width) / 2 - live->left;
    int64_t dy =
        by_frame ? (size.height - pattern->height) / 2 : (size.height - height) / 2 - live->top;
    lay_runs(live, dx, dy, size, cells);
    if (ground) lay_runs(&pattern->ground, dx, dy, size, ground);
    return true;
}
