/* Matrix Market: a banner, a size line, then entries by coordinate or column by column. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "formats.h"
#include "host.h"
#include "number.h"
#include "text.h"

enum { MAX_WORDS = 6, PLACES_AT_ONCE = 1 << 16 };

typedef struct {
    bool coordinate, pattern;
    int mirror; /* 0 general, 1 symmetric, -1 skew-symmetric */
    double entries;
    char *words[MAX_WORDS];
    int word_count;
    size_t *places, place_count; /* of the entries that are yet to be mirrored */
} mtx;

static void split(reader *r, mtx *m, const char *separators) {
    char *rest;
    m->word_count = 0;
    for (char *word = strtok_r(r->piece, separators, &rest); word && m->word_count < MAX_WORDS;
         word = strtok_r(NULL, separators, &rest))
        m->words[m->word_count++] = word;
}

/* Moves to the next line that holds more than a comment. */
static bool next_line(reader *r, mtx *m) {
    while (reader_next_piece(r)) {
        if (!r->ends_line) return reader_fail(r, "the line is too long for Matrix Market");
        r->piece[strcspn(r->piece, "%")] = '\0';
        split(r, m, " \t");
        if (m->word_count) return true;
    }
    return false;
}

static bool same(const char *a, const char *b) { return strcasecmp(a, b) == 0; }

static bool read_banner(reader *r, mtx *m) {
    split(r, m, "% \t");
    if (m->word_count != 5 || !same(m->words[1], "matrix"))
        return reader_fail(r, "expected '%%%%MatrixMarket matrix FORMAT FIELD SYMMETRY'");
    const char *format = m->words[2], *field = m->words[3], *symmetry = m->words[4];
    if (same(field, "complex") || same(symmetry, "hermitian"))
        return reader_fail(r, "the matrix is complex, and only real ones are supported");
    m->coordinate = same(format, "coordinate");
    m->pattern = same(field, "pattern");
    m->mirror = same(symmetry, "symmetric") - same(symmetry, "skew-symmetric");
    const char *unknown = NULL;
    if (!m->mirror && !same(symmetry, "general")) unknown = symmetry;
    if (!m->pattern && !same(field, "real") && !same(field, "double") && !same(field, "integer"))
        unknown = field;
    if (!m->coordinate && !same(format, "array")) unknown = format;
    if (unknown)
        return reader_fail(r, "unknown word '%s' in the banner", format_excerpt(unknown).text);
    return m->coordinate || !m->pattern || reader_fail(r, "a pattern must be in coordinate format");
}

static bool read_size(reader *r, mtx *m) {
    double rows, cols;
    if (!next_line(r, m)) return reader_fail(r, "the file is cut short before its size line");
    if (m->word_count != 2 + m->coordinate || !is_whole(m->words[0], &rows) ||
        !is_whole(m->words[1], &cols) || (m->coordinate && !is_whole(m->words[2], &m->entries)))
        return reader_fail(r, "expected the size line, 'ROWS COLUMNS%s'",
                           m->coordinate ? " ENTRIES" : "");
    if (!(rows < 0x1p53 && cols < 0x1p53)) return reader_fail(r, "the size is absurdly large");
    if (m->mirror && rows != cols)
        return reader_fail(r, "a symmetric matrix must be square, not %.0fx%.0f", rows, cols);
    if (!m->coordinate) m->entries = m->mirror ? rows * (rows + m->mirror) / 2 : rows * cols;
    if (!(m->entries <= r->file_bytes))
        return reader_fail(r, "the file is cut short: %.0f bytes cannot hold %.15g entries",
                           r->file_bytes, m->entries);
    return reader_allocate(r, rows, cols);
}

/* Entries at the same place add up, as in SciPy. */
static bool add(reader *r, size_t row, size_t col, double value) {
    size_t i = row * r->array->cols + col;
    double old = array_get(r->array, i), sum = old == 0 ? value : old + value;
    const char *objection = value_objection(r, sum);
    if (objection) return reader_fail(r, "the sum of the entries at this place %s", objection);
    array_set(r->array, i, sum);
    return true;
}

static bool read_index(reader *r, const char *word, const char *what, size_t limit, size_t *index) {
    double value;
    if (!is_whole(word, &value) || value < 1 || value > (double)limit)
        return reader_fail(r, "the %s '%s' is not between 1 and %zu", what,
                           format_excerpt(word).text, limit);
    *index = (size_t)value - 1;
    return true;
}

static bool read_entry(reader *r, mtx *m, size_t row, size_t col) {
    int expected = (m->coordinate ? 2 : 0) + !m->pattern;
    if (m->word_count != expected)
        return reader_fail(r, "expected %d number%s on the line", expected,
                           expected > 1 ? "s" : "");
    if (m->coordinate && !(read_index(r, m->words[0], "row", r->array->rows, &row) &&
                           read_index(r, m->words[1], "column", r->array->cols, &col)))
        return false;
    double value = 1;
    if (!m->pattern && !read_number(r, m->words[expected - 1], &value, &r->array->digits))
        return false;
    if (m->mirror < 0 && row == col && value != 0)
        return reader_fail(r, "a skew-symmetric matrix has only zeros on its diagonal");
    if (!add(r, row, col, value)) return false;
    if (!m->mirror || row == col) return true;
    if (!m->coordinate) return add(r, col, row, m->mirror * value);
    if (m->place_count % PLACES_AT_ONCE == 0)
        m->places = host_resize(m->places, m->place_count + PLACES_AT_ONCE, sizeof *m->places);
    m->places[m->place_count++] = row * r->array->cols + col;
    return true;
}

/* A symmetric file should list each pair once. Some list both, which must then agree. */
static bool mirror_entries(reader *r, const mtx *m) {
    size_t n = r->array->cols;
    r->line = 0;
    for (size_t i = 0; i < m->place_count; i++) {
        size_t row = m->places[i] / n, col = m->places[i] % n;
        double value = m->mirror * array_get(r->array, row * n + col);
        double other = array_get(r->array, col * n + row);
        if (value == 0 || isnan(other)) continue;
        if (other != 0 && other != value)
            return reader_fail(
                r,
                "the banner says %ssymmetric, but the entries at %zu %zu and %zu %zu "
                "are %g and %g",
                m->mirror < 0 ? "skew-" : "", row + 1, col + 1, col + 1, row + 1, m->mirror * value,
                other);
        const char *objection = value_objection(r, value);
        if (objection) return reader_fail(r, "the mirrored entry %g %s", value, objection);
        array_set(r->array, col * n + row, value);
    }
    return true;
}

static bool read_entries(reader *r, mtx *m) {
    size_t row = m->mirror < 0,
           col = 0; /* an array's next place: symmetric ones store a triangle */
    for (size_t done = 0; (double)done < m->entries; done++) {
        if (!next_line(r, m))
            return reader_fail(r, "the file is cut short after %zu of %.15g entries", done,
                               m->entries);
        if (!read_entry(r, m, row, col)) return false;
        if (++row == r->array->rows) {
            col++;
            row = m->mirror ? col + (m->mirror < 0) : 0;
        }
    }
    if (next_line(r, m))
        return reader_fail(r, "more than the %.15g entries that the size line gives", m->entries);
    return !r->error->status;
}

bool mtx_read(reader *r) {
    mtx m = {0};
    bool ok =
        read_banner(r, &m) && read_size(r, &m) && read_entries(r, &m) && mirror_entries(r, &m);
    free(m.places);
    return ok;
}
