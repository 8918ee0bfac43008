/* NumPy's .npy: a magic string, a Python dictionary as text, then the raw values. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "formats.h"
#include "number.h"
#include "text.h"

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

enum { MAX_HEADER = 1 << 14 };

typedef struct {
    char kind; /* b, i, u or f */
    size_t size;
    bool big_endian, fortran_order;
    double layers, rows, cols; /* `rows` counts those of all layers */
} npy_layout;

static const char *value_of(const char *header, const char *key) {
    const char *at = strstr(header, key);
    if (!at) return "";
    at += strlen(key);
    return at + strspn(at, "'\" :");
}

static bool read_type(reader *r, const char *descr, npy_layout *layout) {
    if (*descr == '[') return reader_fail(r, "this is an array of records, not of numbers");
    if (!*descr) return reader_fail(r, "the header has no 'descr'");
    const char *at = descr + (strchr("<>|=", *descr) != NULL);
    layout->big_endian = *descr == '>' || (*descr != '<' && HOST_IS_BIG_ENDIAN);
    layout->kind = *at;
    if (*at == 'c') return reader_fail(r, "complex values are refused");
    size_t size = layout->size = *at ? strtoul(at + 1, NULL, 10) : 0;
    bool power_of_two = size == 1 || size == 2 || size == 4 || size == 8;
    if (power_of_two && strchr(size == 1 ? "biu" : "iuf", *at)) return true;
    short_text name = format_short("%.*s", (int)strcspn(descr, "'\""), descr);
    return reader_fail(r, "the type '%s' is not supported. Save it as float32 or float64",
                       format_excerpt(name.text).text);
}

/* Unless layers are wanted, axes of length 1 beyond the second are dropped. */
static bool read_shape(reader *r, const char *at, npy_layout *layout) {
    if (*at++ != '(') return reader_fail(r, "the header has no 'shape'");
    double axes[2] = {1, 1};
    int count = 0;
    while (*(at += strspn(at, " ,L")) != ')') {
        if (*at < '0' || *at > '9') return reader_fail(r, "the header's shape is malformed");
        char *end;
        double length = (double)strtoull(at, &end, 10);
        at = end;
        if (count < 2) {
            axes[count++] = length;
        } else if (r->request.want == WANT_LAYERS) {
            if (count++ > 2) return reader_fail(r, "the array has more than three dimensions");
            layout->layers = axes[0];
            axes[0] *= axes[1];
            axes[1] = length;
        } else if (length != 1) {
            if (axes[0] != 1 && axes[1] != 1)
                return reader_fail(r, "the array has more than two dimensions");
            axes[0] *= axes[1];
            axes[1] = length;
        }
    }
    layout->rows = axes[0];
    layout->cols = axes[1];
    r->array->is_vector = count < 2;
    return true;
}

static bool read_header(reader *r, npy_layout *layout, size_t *header_end) {
    size_t have = reader_peek(r, MAX_HEADER + 12);
    const unsigned char *b = r->raw + r->raw_begin;
    if (have < 12) return reader_fail(r, "the file is cut short in its header");
    if (b[6] < 1 || b[6] > 3) return reader_fail(r, ".npy version %d is not supported", b[6]);
    size_t start = b[6] == 1 ? 10 : 12, length = 0;
    for (size_t i = start; i > 8; i--) length = length << 8 | b[i - 1];
    if (length > MAX_HEADER) return reader_fail(r, "the header claims to be %zu bytes", length);
    if (start + length > have) return reader_fail(r, "the file is cut short in its header");
    char *header = memcpy(r->piece, b + start, length);
    header[length] = '\0';
    *header_end = start + length;
    r->raw_begin += *header_end;

    const char *order = value_of(header, "fortran_order");
    layout->fortran_order = strncmp(order, "True", 4) == 0;
    if (!layout->fortran_order && strncmp(order, "False", 5) != 0)
        return reader_fail(r, "the header has no 'fortran_order'");
    return read_type(r, value_of(header, "descr"), layout) &&
           read_shape(r, value_of(header, "shape"), layout);
}

static double from_half(uint64_t bits) {
    int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    double size = exponent == 31  ? (fraction ? NAN : INFINITY)
                  : exponent == 0 ? ldexp(fraction, -24)
                                  : ldexp(1024 + fraction, exponent - 25);
    return bits >> 15 ? -size : size;
}

static double decode(const unsigned char *bytes, const npy_layout *layout) {
    uint64_t bits = 0;
    for (size_t i = 0; i < layout->size; i++)
        bits = bits << 8 | bytes[layout->big_endian ? i : layout->size - 1 - i];
    if (layout->kind == 'i') {
        uint64_t sign = (uint64_t)1 << (8 * layout->size - 1) % 64;
        return (double)(int64_t)((bits ^ sign) - sign);
    }
    if (layout->kind != 'f') return (double)bits;
    if (layout->size == 2) return from_half(bits);
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    return layout->size == 4 ? narrow.value : wide.value;
}

/* Where value `i` of a file in Fortran's order belongs: there the first axis runs fastest. */
static size_t from_fortran(const lab_array *array, size_t i) {
    size_t layers = array->layers ? array->layers : 1, rows = array->rows / layers;
    return (i % layers * rows + i / layers % rows) * array->cols + i / array->rows;
}

bool npy_read(reader *r) {
    npy_layout layout = {0};
    size_t header_end = 0;
    if (!read_header(r, &layout, &header_end)) return false;
    double promised = layout.rows * layout.cols * (double)layout.size;
    if (promised > r->file_bytes - (double)header_end)
        return reader_fail(r, "the file is cut short: its header promises %s, and it holds %s",
                           format_bytes(promised).text,
                           format_bytes(r->file_bytes - (double)header_end).text);
    if (!reader_allocate(r, layout.rows, layout.cols)) return false;

    lab_array *array = r->array;
    array->layers = (size_t)layout.layers;
    for (size_t i = 0; i < array_count(array); i++) {
        if (reader_peek(r, layout.size) < layout.size)
            return reader_fail(r, "the file is cut short after %zu values", i);
        double value = decode(r->raw + r->raw_begin, &layout);
        r->raw_begin += layout.size;
        size_t to = layout.fortran_order ? from_fortran(array, i) : i;
        const char *objection = value_objection(r, value);
        if (objection)
            return reader_fail(r, "the value %g at [%zu][%zu] %s", value, to / array->cols,
                               to % array->cols, objection);
        array_set(array, to, value);
    }
    return reader_peek(r, 1) == 0 || reader_fail(r, "there is more data than the header describes");
}

void npy_write(FILE *out, const lab_array *array) {
    enum { PREFIX = 10, HEADER_END = 128 }; /* the data starts at a multiple of 64 */
    short_text shape = array->is_vector ? format_short("(%zu,)", array->rows)
                                        : format_short("(%zu, %zu)", array->rows, array->cols);
    if (array->layers)
        shape = format_short("(%zu, %zu, %zu)", array->layers, array->rows / array->layers,
                             array->cols);
    fwrite("\x93NUMPY\1\0", 1, 8, out);
    fputc(HEADER_END - PREFIX, out);
    fputc(0, out);
    int length = fprintf(out, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': %s, }",
                         HOST_IS_BIG_ENDIAN ? '>' : '<', array_is_whole(array->type) ? 'u' : 'f',
                         array_item_size(array->type), shape.text);
    fprintf(out, "%*s", HEADER_END - PREFIX - length, "\n");
    fwrite(array->data, array_item_size(array->type), array_count(array), out);
}
