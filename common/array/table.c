#include "table.h"

#include <stdlib.h>
#include <string.h>

#include "host.h"

static bool grow(table *t) {
    lab_array *array = t->r->array;
    size_t item = array_item_size(array->type), more = t->capacity / 2 + 1024;
    if (more > 1 << 20 && !host_has_room((double)(more * item), t->r->path, t->r->error))
        return false;
    t->capacity += more;
    array->data = host_resize(array->data, t->capacity, item);
    return true;
}

bool table_add(table *t, const char *word) {
    reader *r = t->r;
    double value, whole;
    if (!reader_number(r, word, &value)) return false;
    if (strchr(word, '.')) t->point_line = r->line;
    if (strchr(word, ',')) t->comma_line = r->line;
    if (t->point_line && t->comma_line)
        return reader_fail(r,
                           "line %ld has a decimal point and line %ld a comma inside a number. "
                           "Use one decimal mark, and no thousands separators",
                           t->point_line, t->comma_line);
    if (t->rows == 0) {
        t->first_whole = (t->in_row == 0 || t->first_whole) && is_whole(word, &whole);
        if (t->first_whole && t->in_row < 2) t->size[t->in_row] = whole;
    } else if (!t->any_fraction) {
        t->any_fraction = !is_whole(word + (*word == '-' || *word == '+'), &whole);
    }
    if (t->count == t->capacity && !grow(t)) return false;
    array_set(r->array, t->count++, value);
    t->in_row++;
    return true;
}

static bool may_be_size(const table *t) { return t->first_whole && t->first_cols <= 2; }

static bool ragged(table *t, size_t found, long other_line, size_t other) {
    return reader_fail(t->r, "this row has %zu number%s, but the one on line %ld has %zu", found,
                       found == 1 ? "" : "s", other_line, other);
}

bool table_end_row(table *t) {
    size_t found = t->in_row;
    if (found == 0) return true;
    t->in_row = 0;
    if (++t->rows == 1) {
        t->cols = t->first_cols = found;
        t->first_line = t->r->line;
    } else if (t->rows == 2) {
        t->cols = found;
        t->second_line = t->r->line;
        if (found != t->first_cols && !may_be_size(t))
            return ragged(t, found, t->first_line, t->first_cols);
    }
    return found == t->cols || ragged(t, found, t->second_line, t->cols);
}

static void drop_first_row(table *t, size_t rows, size_t cols) {
    lab_array *array = t->r->array;
    size_t item = array_item_size(array->type);
    memmove(array->data, (char *)array->data + t->first_cols * item, rows * cols * item);
    array->rows = rows;
    array->cols = cols;
}

/* Whether the rows after the first have the size that it gives, as a table or as one long list. */
static bool size_fits(const table *t, size_t *rows, size_t *cols) {
    array_want want = t->r->request.want;
    double n = t->size[0], m = t->first_cols == 2 ? t->size[1] : n;
    double rest = (double)(t->count - t->first_cols);
    bool is_list = t->rows == 2 || t->cols == 1;
    *rows = t->rows - 1;
    *cols = t->cols;
    if (t->first_cols == 1 && want != WANT_SQUARE && is_list) return n == rest;
    if (t->first_cols == 1 && want == WANT_ROWS) return n == (double)*rows;
    if (want == WANT_SQUARE && n != m && t->first_cols == t->cols) return false;
    if (n * m != rest || (!is_list && m != (double)t->cols)) return false;
    *rows = (size_t)n;
    *cols = (size_t)m;
    return true;
}

/* pandas heads unnamed columns with 0, 1, 2, ... */
static bool has_numbered_header(const table *t) {
    if (t->r->request.want != WANT_SQUARE || !t->first_whole || t->rows != t->cols + 1)
        return false;
    for (size_t i = 0; i < t->cols; i++)
        if (array_get(t->r->array, i) != (double)i) return false;
    return true;
}

static bool settle_first_row(table *t) {
    reader *r = t->r;
    size_t rows, cols;
    r->line = t->first_line;
    bool is_size = t->rows > 1 && may_be_size(t) && size_fits(t, &rows, &cols);
    if (t->first_cols != t->cols && !is_size)
        return reader_fail(r,
                           "this row has %zu number%s and the next has %zu. If it is the size, "
                           "the %zux%zu numbers after it do not match: the file may be cut short",
                           t->first_cols, t->first_cols == 1 ? "" : "s", t->cols, t->rows - 1,
                           t->cols);
    if (is_size && t->first_cols == t->cols && r->request.want != WANT_SQUARE && !t->any_fraction)
        return reader_fail(r,
                           "%.0f could be the size or the first value. Put # before a size, or "
                           "write the value as %.1f",
                           t->size[0], t->size[0]);
    if (is_size) drop_first_row(t, rows, cols);
    else if (has_numbered_header(t)) drop_first_row(t, t->cols, t->cols);
    return true;
}

bool table_finish(table *t) {
    reader *r = t->r;
    lab_array *array = r->array;
    array->rows = t->rows;
    array->cols = t->cols;
    if (t->rows && !settle_first_row(t)) return false;
    bool word_in_a_cell = r->request.want == WANT_SQUARE && t->suspect_cells == t->cols + 1;
    bool like_the_rows = t->rows == 0 || t->suspect_cells == t->cols || word_in_a_cell;
    bool complete = t->rows && r->request.want == WANT_SQUARE && array->rows == array->cols;
    r->line = t->suspect_line;
    if (t->suspect_line && like_the_rows && !complete)
        return reader_fail(r, "'%s' is not a number", t->suspect_word.text);
    r->line = t->title_line;
    if (t->rows == 0 && t->title_has_numbers)
        return reader_fail(r, "'%s' mixes words and numbers. Print only the numbers",
                           t->title.text);
    /* A list has no shape that would give away a first value mistaken for a title. */
    if (t->rows && t->title_line && t->title_has_numbers && r->request.want == WANT_ROWS)
        return reader_fail(
            r, "'%s' mixes words and numbers, and could be a title or a row. Put # before a title",
            t->title.text);
    if (t->rows && t->title_line && r->request.want == WANT_VECTOR)
        notice("%s:%ld: '%s' is taken as a title.", r->path, t->title_line, t->title.text);
    r->line = 0;
    return t->rows || reader_fail(r, "there are no numbers in the file");
}
