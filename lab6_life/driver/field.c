#include "field.h"

#include <stdlib.h>
#include <string.h>

#include "host.h"

short_text format_size(life_size size) {
    return size.depth == 1 ? format_short("%dx%d", size.width, size.height)
                           : format_short("%dx%dx%d", size.width, size.height, size.depth);
}

life_field field_empty(life_size size, bool with_ground) {
    return (life_field){size, host_alloc(count_cells(size), 1),
                        with_ground ? host_alloc(count_cells(size), 1) : NULL};
}

life_field field_copy(const life_field *field) {
    return field_cut(field, (life_box){0, 0, 0, field->size}, false);
}

void field_free(life_field *field) {
    free(field->cells);
    free(field->ground);
    *field = (life_field){0};
}

static bool is_outside(int at, int size) { return at < 0 || at >= size; }

static void cut_row(uint8_t *to, int count, const uint8_t *row, int left, int width, bool torus) {
    for (int x = 0; x < count;) {
        int from = wrap(left + x, width),
            length = width - from < count - x ? width - from : count - x;
        if (torus || !is_outside(left + x, width)) memcpy(to + x, row + from, (size_t)length);
        x += length;
    }
}

life_field field_cut(const life_field *field, life_box box, bool torus) {
    life_field cut = field_empty(box.size, field->ground != NULL);
    life_size size = field->size;
    for (int z = 0; z < box.size.depth; z++) {
        for (int y = 0; y < box.size.height; y++) {
            if (!torus && (is_outside(box.y + y, size.height) || is_outside(box.z + z, size.depth)))
                continue;
            size_t to = index_of(box.size, 0, y, z);
            size_t from =
                index_of(size, 0, wrap(box.y + y, size.height), wrap(box.z + z, size.depth));
            cut_row(cut.cells + to, box.size.width, field->cells + from, box.x, size.width, torus);
            if (field->ground)
                cut_row(cut.ground + to, box.size.width, field->ground + from, box.x, size.width,
                        torus);
        }
    }
    return cut;
}

void field_tally(const life_field *field, int64_t *tally) {
    size_t count = count_cells(field->size);
    memset(tally, 0, 256 * sizeof *tally);
#pragma omp parallel for reduction(+ : tally[:256]) if (count > 1 << 22)
    for (size_t i = 0; i < count; i++) tally[field->cells[i]]++;
}

lab_array field_array(life_size size, uint8_t *bytes, bool solid) {
    return (lab_array){.type = ARRAY_U8,
                       .rows = (size_t)size.height * (size_t)size.depth,
                       .cols = (size_t)size.width,
                       .layers = solid ? (size_t)size.depth : 0,
                       .data = bytes};
}
