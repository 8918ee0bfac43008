/* A grey picture: P2 or P5, the width, the height, the largest value, and then the pixels, as text
 * after P2 and as bytes after P5. */
#include <ctype.h>

#include "formats.h"
#include "number.h"

static int take_byte(reader *r) { return reader_peek(r, 1) ? r->raw[r->raw_begin++] : EOF; }

static int take_visible(reader *r) {
    bool in_comment = false;
    for (int c;; in_comment = c == '#' || (in_comment && c != '\n' && c != '\r')) {
        c = take_byte(r);
        if (c == EOF || !(in_comment || c == '#' || isspace(c))) return c;
    }
}

/* With the one blank after it. It is -1 if no whole number comes next. */
static double take_whole(reader *r) {
    int c = take_visible(r);
    double value = isdigit(c) ? 0 : -1;
    for (; isdigit(c); c = take_byte(r)) value = 10 * value + (c - '0');
    return c == EOF || isspace(c) ? value : -1;
}

static double take_pixel(reader *r, bool is_text, double largest) {
    if (is_text) return take_whole(r);
    int high = largest > UINT8_MAX ? take_byte(r) : 0, low = take_byte(r);
    return low == EOF ? -1 : 256 * high + low;
}

bool pgm_read(reader *r) {
    bool is_text = reader_comes_next(r, "P2");
    r->raw_begin += 2;
    double width = take_whole(r), height = take_whole(r), largest = take_whole(r);
    if (width < 1 || height < 1 || largest < 1)
        return reader_fail(r, "a PGM starts with its width, its height and its largest value");
    if (!(width * height <= r->file_bytes))
        return reader_fail(r, "the file is cut short: it cannot hold %gx%g pixels", width, height);
    if (!reader_allocate(r, height, width)) return false;
    for (size_t i = 0; i < array_count(r->array); i++) {
        double value = take_pixel(r, is_text, largest);
        const char *objection =
            value < 0 ? "is missing, or is not a whole number" : value_objection(r, value);
        if (objection) return reader_fail(r, "pixel %zu of the PGM %s", i + 1, objection);
        array_set(r->array, i, value);
    }
    return take_visible(r) == EOF || reader_fail(r, "there are more pixels than the header gives");
}
