/* A result written with fwrite. It has no header, so only its size says what it is. */
#include <string.h>
#include <unistd.h>

#include "formats.h"
#include "number.h"

/* The bytes of one value, or 0 if no type gives the file's size. */
static size_t item_size(const reader *r) {
    double each = r->file_bytes / ((double)r->shape.rows * (double)r->shape.cols);
    return each == 4 || each == (r->shape.is_whole ? 1 : 8) ? (size_t)each : 0;
}

/* Text of just that size is mostly digits and separators, or is all printable, or is UTF-16. */
bool is_raw(const reader *r, FILE *file) {
    unsigned char bytes[4096];
    ssize_t count = item_size(r) ? pread(fileno(file), bytes, sizeof bytes, 0) : 0;
    ssize_t numeric = 0, unprintable = 0;
    for (ssize_t i = 0; i < count; i++) {
        bool is_numeric = bytes[i] && strchr(DIGITS "+-.,; \t\r\n", bytes[i]);
        numeric += is_numeric;
        unprintable += !is_numeric && (bytes[i] < ' ' || bytes[i] > '~');
    }
    bool has_mark = count > 3 && (!memcmp(bytes, "\xFF\xFE", 2) || !memcmp(bytes, "\x93NUM", 4));
    return unprintable && 2 * numeric < count && !has_mark;
}

bool raw_read(reader *r) {
    size_t size = item_size(r);
    if (!reader_allocate(r, (double)r->shape.rows, (double)r->shape.cols)) return false;
    for (size_t i = 0; i < array_count(r->array); i++) {
        union {
            uint8_t byte;
            int32_t whole;
            float narrow;
            double wide;
        } item;
        if (fread(&item, size, 1, r->file) != 1) return reader_fail(r, "the file is cut short");
        double value = size == 1           ? (double)item.byte
                       : r->shape.is_whole ? (double)item.whole
                       : size == 4         ? (double)item.narrow
                                           : item.wide;
        const char *objection = value_objection(r, value);
        if (objection) return reader_fail(r, "the raw value %g %s", value, objection);
        array_set(r->array, i, value);
    }
    reader_notice(r, 0, "this is binary data, and is taken as raw %s%zu",
                  r->shape.is_whole ? "int" : "float", 8 * size);
    return true;
}
