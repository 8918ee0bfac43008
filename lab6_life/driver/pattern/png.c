#include "field_png.h"

#include <math.h>
#include <stdlib.h>

#include "../rule/legend.h"
#include "host.h"
#include "picture.h"

enum { SMALLEST = 768, GAP = 0x606878 };

typedef struct {
    const life_field *field;
    uint32_t colours[2][MOST_STATES];
    int across; /* layers in a row of the sheet */
    int shrink;
} sheet;

/* Each layer is followed by one row and one column of gap. */
static uint32_t colour_at(const sheet *s, int64_t sheet_x, int64_t sheet_y) {
    life_size size = s->field->size;
    int left = (int)(sheet_x % (size.width + 1)), top = (int)(sheet_y % (size.height + 1));
    int64_t z = sheet_y / (size.height + 1) * s->across + sheet_x / (size.width + 1);
    if (left == size.width || top == size.height || z >= size.depth) return GAP;
    int highest = 0;
    for (int y = top; y < top + s->shrink && y < size.height; y++) {
        const uint8_t *row = s->field->cells + index_of(size, 0, y, (int)z);
        for (int x = left; x < left + s->shrink && x < size.width; x++)
            if (row[x] > highest) highest = row[x];
    }
    bool is_active = s->field->ground && s->field->ground[index_of(size, left, top, (int)z)];
    return s->colours[is_active][highest];
}

void field_write_png(FILE *out, const life_rule *rule, const life_field *field, int largest) {
    life_size size = field->size;
    sheet s = {.field = field, .across = (int)ceil(sqrt(size.depth))};
    for (int state = 0; state < MOST_STATES; state++)
        for (int active = 0; active < 2; active++)
            s.colours[active][state] = colour_of(rule, state, active);
    double wide = s.across * (size.width + 1.0) - 1;
    double high = ceil((double)size.depth / s.across) * (size.height + 1.0) - 1;
    s.shrink = (int)ceil(fmax(wide, high) / largest);
    size_t zoom = (size_t)fmax(1, SMALLEST / fmax(wide, high));
    size_t width = (size_t)ceil(wide / s.shrink) * zoom,
           height = (size_t)ceil(high / s.shrink) * zoom;

    unsigned char *rgb = host_alloc(width * height, 3);
#pragma omp parallel for if (s.shrink > 1)
    for (size_t i = 0; i < width * height; i++) {
        uint32_t colour = colour_at(&s, (int64_t)(i % width / zoom) * s.shrink,
                                    (int64_t)(i / width / zoom) * s.shrink);
        for (size_t c = 0; c < 3; c++) rgb[3 * i + c] = (unsigned char)(colour >> (16 - 8 * c));
    }
    picture_write(out, rgb, (unsigned)width, (unsigned)height);
    free(rgb);
}
