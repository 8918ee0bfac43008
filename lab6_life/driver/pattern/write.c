/* Writing a field. A file holds all of it, empty margins too, so that it reads back in place. */
#include <stdlib.h>
#include <string.h>

#include "field_png.h"
#include "formats.h"

enum { LINE_LENGTH = 70, LARGEST_PICTURE = 4096 };

typedef struct {
    FILE *out;
    const char *line_start;
    size_t used;
} rle_writer;

static void put_run(rle_writer *w, int count, const char *symbol) {
    if (count == 0) return;
    short_text item = count == 1 ? format_short("%s", symbol) : format_short("%d%s", count, symbol);
    if (w->used + strlen(item.text) > LINE_LENGTH) fputc('\n', w->out), w->used = 0;
    if (w->used == 0) fputs(w->line_start, w->out), w->used = strlen(w->line_start);
    fputs(item.text, w->out);
    w->used += strlen(item.text);
}

static short_text symbol_of(int state, bool two_states) {
    if (two_states) return format_short("%c", state ? 'o' : 'b');
    if (state <= 24) return format_short("%c", state ? 'A' + state - 1 : '.');
    return format_short("%c%c", 'p' + (state - 25) / 24, 'A' + (state - 25) % 24);
}

static void put_runs(FILE *out, const char *line_start, life_size size, const uint8_t *cells,
                     bool two_states) {
    rle_writer w = {out, line_start, 0};
    for (int y = 0, at_row = 0; y < size.height && !ferror(out); y++) {
        const uint8_t *row = cells + index_of(size, 0, y, 0);
        for (int x = 0, end; x < size.width; x = end) {
            for (end = x + 1; end < size.width && row[end] == row[x];) end++;
            if (end == size.width && row[x] == 0) break;
            put_run(&w, y - at_row, "$");
            at_row = y;
            put_run(&w, end - x, symbol_of(row[x], two_states).text);
        }
    }
    put_run(&w, 1, "!");
    fputc('\n', out);
}

static void write_rle(FILE *out, int variant, const life_rule *rule, bool torus,
                      const life_field *field) {
    life_size size = field->size;
    life_rule shown = *rule;
    if (rule->family != PLAIN) {
        char *params = params_text(rule, variant);
        fprintf(out, VARIANT_COMMENT "%d%s%s\n", variant, *params ? " " : "", params);
        fputs("#C Other programs can show this field, but do not know how it goes on.\n", out);
        free(params);
        shown.states = count_states(rule);
    }
    if (field->ground) put_runs(out, GROUND_COMMENT, size, field->ground, true);
    char *notation = rule_text(&shown);
    fprintf(out, "x = %d, y = %d, rule = %s:%c%d,%d\n", size.width, size.height, notation,
            torus ? 'T' : 'P', size.width, size.height);
    free(notation);
    put_runs(out, "", size, field->cells, shown.states == 2);
}

static void write_plaintext(FILE *out, const life_rule *rule, bool torus, const life_field *field) {
    char *notation = rule_text(rule);
    fprintf(out, RULE_COMMENT "%s:%c%d,%d\n", notation, torus ? 'T' : 'P', field->size.width,
            field->size.height);
    free(notation);
    for (size_t i = 0; i < count_cells(field->size) && !ferror(out); i++) {
        fputc(field->cells[i] ? 'O' : '.', out);
        if ((i + 1) % (size_t)field->size.width == 0) fputc('\n', out);
    }
}

bool pattern_can_hold(const char *path, const life_rule *rule, lab_error *error) {
    bool is_plaintext = has_extension(path, ".cells");
    if (rule->shape.solid && (is_plaintext || has_extension(path, ".rle")))
        return fail(error, EXIT_BAD_INPUT, "%s cannot hold a 3D field. Use .npy.", path);
    if (is_plaintext && count_states(rule) > 2)
        return fail(error, EXIT_BAD_INPUT,
                    "%s can hold two states, and this field has %d. Use .rle or .npy.", path,
                    count_states(rule));
    return true;
}

void pattern_write(FILE *out, const char *path, int variant, const life_rule *rule, bool torus,
                   const life_field *field) {
    lab_array array = field_array(field->size, field->cells, rule->shape.solid);
    if (has_extension(path, ".rle")) write_rle(out, variant, rule, torus, field);
    else if (has_extension(path, ".cells")) write_plaintext(out, rule, torus, field);
    else if (has_extension(path, ".png")) field_write_png(out, rule, field, LARGEST_PICTURE);
    else array_write(out, path, &array);
}
