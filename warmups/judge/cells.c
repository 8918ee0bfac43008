/* Shows a wrong result: the cells around the first mistake, and who wrote each wrong one. */
#include <math.h>
#include <stdio.h>

#include "judge.h"
#include "text.h"

enum { ROWS_SHOWN = 6, COLUMNS_SHOWN = 12, CELLS_NAMED = 4 };

typedef struct {
    int first, end;
} span;

static bool is_wrong(const float *got, int i) { return !(got[i] == arrays.result.host[i]); }

int count_wrong_cells(const float *got) {
    int wrong = 0;
    for (int i = 0; i < arrays.result.rows * arrays.result.columns; i++) wrong += is_wrong(got, i);
    return wrong;
}

static span span_around(int middle, int most, int extent) {
    int end = middle + most - most / 4 < extent ? middle + most - most / 4 : extent;
    if (middle < most) end = most < extent ? most : extent;
    return (span){end > most ? end - most : 0, end};
}

static short_text text_of(float value) {
    if (isnan(value)) return format_short(is_untouched(value) ? "." : "NaN");
    return format_short("%g", (double)value);
}

/* With `is_marked`, the values are the result's, and a wrong one gets a star. */
static void show_array(const char *label, array a, const float *values, int row, int column,
                       bool is_marked) {
    span rows = span_around(row, ROWS_SHOWN, a.rows);
    span columns = span_around(column, COLUMNS_SHOWN, a.columns);
    for (int r = rows.first; r < rows.end; r++) {
        printf("  %-9s", r == rows.first ? label : "");
        printf("%4s", a.rows > 1 ? format_short("[%d]", r).text : "");
        for (int c = columns.first; c < columns.end; c++) {
            bool has_star = is_marked && is_wrong(values, r * a.columns + c);
            printf(" %5s%s", text_of(values[r * a.columns + c]).text,
                   has_star              ? "*"
                   : c + 1 < columns.end ? " "
                                         : "");
        }
        puts(columns.end < a.columns ? " ..." : "");
    }
    if (a.rows > 1) putchar('\n');
}

static short_text index_text(const unsigned *index, bool is_flat) {
    return is_flat ? format_short("%u", index[0]) : format_short("(%u, %u)", index[0], index[1]);
}

static void explain_cell(const float *got, int i) {
    array out = arrays.result;
    if (out.rows > 1) printf("  Row %d, column %d", i / out.columns, i % out.columns);
    else printf("  %s[%d]", out.name, i);
    printf(" should be %s", text_of(out.host[i]).text);
    if (!is_untouched(got[i])) printf(", and is %s", text_of(got[i]).text);
    int writes;
    const cuemu_access *last = last_write_to(out.argument + i, &writes);
    if (!last) {
        puts(!arrays.is_on_host     ? ". No thread wrote it."
             : is_untouched(got[i]) ? ". No copy reached it."
                                    : ". That came from the host, or from a copy.");
        return;
    }
    bool is_flat = arrays.result.rows == 1 && !last->thread[1] && !last->block[1];
    printf(". Block %s, thread %s wrote it at line %d", index_text(last->block, is_flat).text,
           index_text(last->thread, is_flat).text, last->line);
    puts(writes > 1 ? format_short(", the last of %d writes.", writes).text : ".");
}

void show_wrong_cells(const float *got) {
    array out = arrays.result;
    int first = 0;
    while (!is_wrong(got, first)) first++;
    int row = first / out.columns, column = first % out.columns;
    span columns = span_around(column, COLUMNS_SHOWN, out.columns);
    printf("  %-13s", "");
    for (int c = columns.first; c < columns.end; c++) printf(" %6s", format_short("[%d]", c).text);
    putchar('\n');
    for (const array *in = arrays.inputs; in < arrays.inputs + arrays.input_count; in++)
        if (in->columns == out.columns || columns.first == 0)
            show_array(in->name, *in, in->host, in->rows == out.rows ? row : 0, column, false);
    show_array("expected", out, out.host, row, column, false);
    show_array("yours", out, got, row, column, true);
    if (out.rows == 1) putchar('\n');
    for (int i = first, named = 0; i < out.rows * out.columns && named < CELLS_NAMED; i++)
        if (is_wrong(got, i)) explain_cell(got, i), named++;
}
