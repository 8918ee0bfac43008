#include "trace.h"

#include <inttypes.h>
#include <math.h>

#include "wide.h"

enum { LABEL = 10, DIGITS = 4 };

static void put_value(const trace *t, const void *values, size_t i) {
    fprintf(t->out, " %*s", t->width - 1,
            format_wide(result_at(t->problem->function, values, i), DIGITS).text);
}

trace trace_begin(FILE *out, const reduce_problem *problem) {
    trace t = {problem, out, problem->function == MUL ? 12 : 9, 1, 0};
    for (size_t i = 0; i < problem->count; i++) {
        double size = fabsf(problem->values[i]);
        if (size > 1e3 || (size > 0 && size < 1e-2)) t.width = 12;
    }
    fprintf(out, "%-*s", LABEL, "input");
    for (size_t i = 0; i < problem->count; i++)
        fprintf(out, "%*.*g", t.width, DIGITS, problem->values[i]);
    return t;
}

/* A value stands in the column of the last input behind it. */
static bool holds_value(const trace *t, size_t column, size_t span) {
    return (column + 1) % span == 0 || column + 1 == t->problem->count;
}

static void put_links(const trace *t, size_t span) {
    fprintf(t->out, "\n%*s", LABEL, "");
    bool open = false;
    for (size_t column = 0; column < t->problem->count; column++) {
        for (int i = 1; i < t->width; i++) fputs(open ? "─" : " ", t->out);
        if (!holds_value(t, column, t->span)) {
            fputs(open ? "─" : " ", t->out);
        } else if (holds_value(t, column, span)) {
            fputs(open ? "┤" : "│", t->out);
            open = false;
        } else {
            fputs(open ? "┴" : "└", t->out);
            open = true;
        }
    }
}

static void put_step_label(trace *t, uint64_t steps) {
    short_text label = steps > t->steps + 1
                           ? format_short("steps %" PRIu64 "-%" PRIu64, t->steps + 1, steps)
                           : format_short("step %" PRIu64, steps);
    fprintf(t->out, "\n%-*s", LABEL, label.text);
    t->steps = steps;
}

void trace_groups(trace *t, const void *values, size_t span, uint64_t steps) {
    put_links(t, span);
    put_step_label(t, steps);
    for (size_t column = 0; column < t->problem->count; column++) {
        if (holds_value(t, column, span)) put_value(t, values, column / span);
        else fprintf(t->out, "%*s", t->width, "");
    }
    t->span = span;
}

void trace_shift(trace *t, const void *values, size_t shift) {
    static const char *const identities[] = {"0", "1", "-inf", "inf", "0"};
    fprintf(t->out, "\n%-*s", LABEL, format_short("  shift %zu", shift).text);
    for (size_t column = 0; column < t->problem->count; column++) {
        if (column >= shift) put_value(t, values, column - shift);
        else fprintf(t->out, "%*s", t->width, identities[t->problem->function]);
    }
}

void trace_step(trace *t, const void *values, uint64_t steps) {
    put_step_label(t, steps);
    for (size_t column = 0; column < t->problem->count; column++) put_value(t, values, column);
}
