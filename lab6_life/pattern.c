/* Reading a pattern file, and laying it on a field. */
#include "pattern.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "pattern_text.h"

bool pattern_blame(const life_pattern *pattern, long line, lab_error *error) {
    char *cause = text_format("%s", error->message);
    fail(error, error->status, "%s%s: %s", pattern->path,
         line ? format_short(":%ld", line).text : "", cause);
    free(cause);
    return false;
}

void pattern_free(life_pattern *pattern) {
    free(pattern->array.data);
    free(pattern->cells.runs);
    free(pattern->ground.runs);
    free(pattern->rule);

    free(pattern->settings);
}

static bool cannot_read(const char *path, lab_error *error) {
    return fail(error, EXIT_BAD_INPUT, "cannot read %s: %s.", path, strerror(errno));
}

/* It stops early at what is plainly not text, such as /dev/zero. */
static bool read_all(FILE *file, const char *path, char **bytes, size_t *size, lab_error *error) {
    for (size_t more = 1 << 16; !feof(file); more = *size) {
        if (more > 1 << 20 && !host_has_room(4.0 * (double)more, path, error)) return false;
        *bytes = host_resize(*bytes, *size + more, 1);
        size_t got = fread(*bytes + *size, 1, more, file);
        if (ferror(file)) return cannot_read(path, error);
        if (memmem(*bytes + *size, got, "\0\0\0\0", 4))
            return fail(error, EXIT_BAD_INPUT,
                        "%s: this is binary data, not a pattern or an array.", path);
        *size += got;
    }
    return true;
}

/* Without the byte-order mark, and with \n for every line end. UTF-16 is narrowed, since only
 * comments hold more than ASCII. The caller frees it. */
static char *plain_text(const unsigned char *bytes, size_t size) {
    bool little = size >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || (bytes[0] && !bytes[1]));
    bool big = size >= 2 && (memcmp(bytes, "\xFE\xFF", 2) == 0 || (!bytes[0] && bytes[1]));
    size_t step = little || big ? 2 : 1,
           at = size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    char *text = host_alloc(size + 1, 1), *end = text;
    for (int previous = 0; at + step <= size; at += step) {
        int c = step == 1 ? bytes[at] : bytes[at + big] | bytes[at + little] << 8;
        if (c != 0xFEFF && !(c == '\n' && previous == '\r'))
            *end++ = (char)(c == '\r' ? '\n' : c == 0 || c > 0xFF ? 0xFF : c);
        previous = c;
    }
    return text;
}

/* Puts a space after every character of a line, so that each digit is a number. */
static void space_out(const char *text, char **bytes, size_t *size) {
    *bytes = host_resize(*bytes, strlen(text), 2);
    for (*size = 0; *text; text++) {
        (*bytes)[(*size)++] = *text;
        (*bytes)[(*size)++] = ' ';
    }
}

static bool read_text(FILE *file, array_request request, life_pattern *pattern, lab_error *error) {
    char *bytes = NULL;
    size_t size = 0;
    bool ok = read_all(file, pattern->path, &bytes, &size, error);
    if (ok && size == 0) ok = fail(error, EXIT_BAD_INPUT, "%s: the file is empty.", pattern->path);
    if (ok) {
        char *text = plain_text((unsigned char *)bytes, size);
        text_format_kind kind = recognise_text(text, pattern->path);
        if (kind == TEXT_DIGITS) space_out(text, &bytes, &size);
        if (kind != TEXT_ARRAY && kind != TEXT_DIGITS) {
            ok = parse_text(text, kind, pattern, error);
        } else {
            FILE *again = fmemopen(bytes, size, "rb");
            ok = again ? array_read_from(again, pattern->path, request, &pattern->array, error)
                       : cannot_read(pattern->path, error);
            if (again) fclose(again);
        }
        free(text);
    }
    free(bytes);
    return ok;
}

bool pattern_read(const char *path, bool answer, life_pattern *pattern, lab_error *error) {
    *pattern = (life_pattern){.path = path};
    FILE *file = fopen(path, "rb");
    if (!file) return cannot_read(path, error);
    array_request request = {answer ? ARRAY_F32 : ARRAY_U8, WANT_LAYERS, answer};
    bool is_numpy = ungetc(getc(file), file) == 0x93;
    bool ok = is_numpy ? array_read_from(file, path, request, &pattern->array, error)
                       : read_text(file, request, pattern, error);
    fclose(file);
    if (!ok) pattern_free(pattern);
    return ok;
}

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
