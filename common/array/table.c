#include "table.h"

#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "number.h"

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
    array_digits *digits = t->rows == 0     ? &t->first_row_digits
                           : t->in_row == 0 ? &t->first_column_digits
                                            : &r->array->digits;
    if (!read_number(r, word, &value, digits)) return false;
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
    } else if (word[strspn(word, "+-" DIGITS)]) {
        t->any_fraction = true;
    } else {
        t->any_whole = true;
    }
    if (t->count == t->capacity && !grow(t)) return false;
    array_set(r->array, t->count++, value);
    t->in_row++;
    return true;
}

static bool ragged(table *t, long line, size_t found, long other_line, size_t other) {
    t->r->line = line;
    return reader_fail(t->r, "this row has %zu number%s, but the one on line %ld has %zu", found,
                       found == 1 ? "" : "s", other_line, other);
}

static bool second_row_is_ragged(table *t) {
    return ragged(t, t->second_line, t->cols, t->first_line, t->first_cols);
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
        if (found != t->first_cols && !t->first_whole) return second_row_is_ragged(t);
    }
    if (found == t->cols) return true;
    return found == t->first_cols ? second_row_is_ragged(t)
                                  : ragged(t, t->r->line, found, t->second_line, t->cols);
}

bool table_fits(const table *t, size_t rows, size_t cols) {
    if (t->r->shape.cols) return array_has_shape(rows, cols, t->r->shape);
    return t->r->request.want == WANT_SQUARE   ? rows == cols
           : t->r->request.want == WANT_VECTOR ? rows == 1 || cols == 1
                                               : true;
}

/* Whether an array that fits would no longer do so with one row more or less. */
static bool height_is_known(const table *t) {
    return t->r->shape.rows || t->r->request.want == WANT_SQUARE;
}

/* One way to read the rows. It has no rows if they cannot be read so. */
typedef struct {
    enum { ALL_DATA, SIZE_LINE, HEADER } first_row;
    bool has_index; /* a first column that numbers the rows */
    size_t rows, cols;
} reading;

/* Whether `count` values, `step` apart, are 0, 1, 2 ... or 1, 2, 3 ... */
static bool counts_up(const table *t, size_t first, size_t step, size_t count) {
    double start = array_get(t->r->array, first);
    for (size_t i = 0; i < count; i++)
        if ((float)array_get(t->r->array, first + i * step) != (float)(start + (double)i))
            return false;
    return start == 0 || start == 1;
}

static reading as_table(const table *t, bool has_header, bool has_index) {
    reading none = {0}, read = {has_header ? HEADER : ALL_DATA, has_index, t->rows - has_header,
                                t->cols - has_index};
    if (read.rows == 0 || read.cols == 0 || t->first_cols != (has_header ? read.cols : t->cols))
        return none;
    if (has_index && t->rows == 1) return none; /* one number is no count */
    if (has_header && !(t->first_whole && counts_up(t, 0, 1, t->first_cols))) return none;
    return has_index && !counts_up(t, has_header ? t->first_cols : 0, t->cols, read.rows) ? none
                                                                                          : read;
}

/* The rows after the first have the size that it gives, as a table or as one long list. */
static reading after_size(const table *t) {
    reading none = {0}, rest = {SIZE_LINE, false, t->rows - 1, t->cols};
    if (t->rows < 2 || !t->first_whole || t->first_cols > 2) return none;
    array_want want = t->r->request.want;
    double n = t->size[0], m = t->first_cols == 2 ? t->size[1] : n;
    double count = (double)(t->count - t->first_cols);
    bool is_list = t->rows == 2 || t->cols == 1;
    if (t->first_cols == 1 && want != WANT_SQUARE && is_list && n == count) return rest;
    if (t->first_cols == 1 && want == WANT_ROWS) return n == (double)rest.rows ? rest : none;
    if (t->first_cols == 1 && want == WANT_VECTOR && is_list) return none;
    if (want == WANT_SQUARE && n != m && t->first_cols == t->cols) return none;
    if (n * m != count) return none;
    /* A picture's size is often given as its width and then its height. */
    if (!is_list) return m == (double)t->cols || n == (double)t->cols ? rest : none;
    return (reading){SIZE_LINE, false, (size_t)n, (size_t)m};
}

static bool fits(const table *t, reading read) {
    return read.rows && table_fits(t, read.rows, read.cols);
}

/* With no known height, a first row of 0, 1 ... may be values, or pandas' names for the columns.
 * pandas writes all of a column's numbers with a point, or none. */
static bool check_numbered_first_row(table *t) {
    if (!fits(t, as_table(t, true, false)) || t->size[0] != 0 || (t->any_whole && t->any_fraction))
        return true;
    if (t->any_fraction)
        return reader_fail(t->r, "this line could be pandas' header or the first values. Put # "
                                 "before a header, or write the first value as 0.0");
    if (t->r->request.want != WANT_LAYERS || t->cols > 2)
        reader_notice(t->r, t->first_line,
                      "this line is taken as values. If it is pandas' header, put # before it");
    return true;
}

/* Only shapes decide, and never how near the values are to an answer. */
static bool choose(table *t, reading *chosen) {
    reading plain = as_table(t, false, false), sized = after_size(t);
    *chosen = plain;
    t->r->line = t->first_line;
    if (fits(t, plain) && height_is_known(t)) return true;
    if (fits(t, plain) && !fits(t, sized)) return check_numbered_first_row(t);
    if (fits(t, plain) && !t->any_fraction)
        return reader_fail(t->r,
                           "%.0f could be the size or the first value. Put # before a size, or "
                           "write the value as %.1f",
                           t->size[0], t->size[0]);
    reading others[] = {sized, as_table(t, true, false), as_table(t, false, true),
                        as_table(t, true, true)};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (fits(t, *chosen = others[i])) return true;
    *chosen = sized.rows ? sized : plain; /* the caller says that the shape is wrong */
    if (chosen->rows) return true;
    if (t->first_cols > 2) return second_row_is_ragged(t);
    return reader_fail(t->r,
                       "this row has %zu number%s and the next has %zu. If it is the size, the "
                       "%zux%zu numbers after it do not match: the file may be cut short",
                       t->first_cols, t->first_cols == 1 ? "" : "s", t->cols, t->rows - 1, t->cols);
}

static void keep(table *t, reading read) {
    lab_array *array = t->r->array;
    size_t item = array_item_size(array->type), line = read.cols * item;
    char *to = array->data, *from = to + (read.first_row == ALL_DATA ? 0 : t->first_cols * item);
    for (size_t row = 0; row < read.rows; row++, to += line, from += line)
        memmove(to, from += read.has_index * item, line);
    array->rows = read.rows;
    array->cols = read.cols;
    if (read.first_row == ALL_DATA) refine_digits(&array->digits, t->first_row_digits);
    if (!read.has_index) refine_digits(&array->digits, t->first_column_digits);

    if (read.first_row == SIZE_LINE)
        reader_notice(t->r, t->first_line, "%.0f is taken as the size, and not as a value",
                      t->size[0]);
    if (read.first_row == HEADER)
        reader_notice(t->r, t->first_line, "this line is taken as the columns' numbers");
    if (read.has_index) reader_notice(t->r, 0, "the first column is taken as the rows' numbers");
}

/* Text is skipped unless it may be a row with a mistake in it, and the shape cannot tell. A list's
 * title is too common to refuse. */
static bool skip_text(table *t, reading read, const text_line *text) {
    bool is_title = text == &t->above;
    bool like_a_row = text->numbers == t->cols || (text->cells == t->cols && !text->has_label);
    bool may_be_row = is_title ? like_a_row && text->numbers && t->cols > 1 : like_a_row;
    t->r->line = text->line;
    if (text->line && may_be_row && !(height_is_known(t) && fits(t, read)))
        return reader_fail(t->r, "'%s' is not a number. If this line is no row, put # before it",
                           text->first_word.text);
    if (text->line)
        reader_notice(t->r, text->line, is_title ? "'%s' is taken as a title" : "'%s' is skipped",
                      text->excerpt.text);
    return true;
}

bool table_finish(table *t) {
    t->r->line = t->above.numbers ? t->above.line : 0;
    if (t->rows == 0 && t->above.numbers)
        return reader_fail(t->r, "'%s' mixes words and numbers. Print only the numbers",
                           t->above.excerpt.text);
    if (t->rows == 0) return reader_fail(t->r, "there are no numbers in the file");
    reading read;
    if (!choose(t, &read) || !skip_text(t, read, &t->above) || !skip_text(t, read, &t->below))
        return false;
    keep(t, read);
    return true;
}
