#include "annotate.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "optimise.h"
#include "text.h"
#include "whole_file.h"

static void put_step_line(FILE *out, int line, const arithmetic_cost *cost) {
    /* The ? keeps the record with its function, of which the linker may drop a second copy. */
    fputs("\t.pushsection cuemu_steps,\"aw?\",%progbits\n\t.balign 8\n", out);
    fprintf(out, "\t.quad 1b, %d\n", line);
    fprintf(out, "\t.float %g, %g, %g, %g, %g, %g, %g, %g\n\t.popsection\n", cost->instructions,
            cost->floats, cost->doubles, cost->integers, cost->specials, cost->shuffles,
            cost->flops, cost->cycles);
}

/* The lanes of a warp are matched by their steps, so one that calls a function keeps its hook. */
static bool is_seen(const statement *s, const charge *paid, int step) {
    if (paid->cost.instructions > 0 || paid->cost.flops > 0) return paid->step == step;
    return s->step == step && s->is_users && s->is_call && strncmp(s->operation, "_Z", 2) == 0 &&
           !strstr(s->operation, "cuemu");
}

static void put_step(FILE *out, const char *hook, const function *f, const charge *charges,
                     int step) {
    int line = -1; /* of the last statement that was seen */
    arithmetic_cost cost = {0};
    for (int i = 0; i < f->count; i++) {
        const statement *s = &f->statements[i];
        if (!is_seen(s, &charges[i], step)) continue;
        if (line < 0) fprintf(out, "%s\n1:\n", hook);
        if (line >= 0 && line != s->line) {
            put_step_line(out, line, &cost);
            cost = (arithmetic_cost){0};
        }
        line = s->line;
        add_cost(&cost, &charges[i].cost, 1);
    }
    if (line >= 0) put_step_line(out, line, &cost);
}

/* Copies the code up to `end`. Its hooks are the steps of `f`, in order, or else are dropped. */
static void put_code(FILE *out, char *code, char *end, const function *f) {
    char kept = *end;
    *end = 0;
    int hooks = 0;
    for (const char *at = code; (at = strstr(at, "\t" STEP_HOOK)); at++) hooks++;
    charge *charges = f && hooks == f->steps ? charge_statements(f) : NULL;
    int step = 0;
    for (const char *line; (line = strsep(&code, "\n"));) {
        if (!strstr(line, "\t" STEP_HOOK)) fprintf(out, "%s\n", line);
        else if (charges) put_step(out, line, f, charges, step++);
    }
    free(charges);
    *end = kept;
}

void annotate_steps(const char *assembly_path, const char *listing_path) {
    if (access(listing_path, F_OK) != 0) return; /* the source has no function */
    size_t size;
    char *listing = read_whole(listing_path, &size), *assembly = read_whole(assembly_path, &size);
    char *unread = listing, *code = assembly, *last = assembly + size, *annotated;
    FILE *out = text_open(&annotated, &size);
    for (function f; read_function(&unread, &f);) {
        char *label = text_format("\n%s:\n", f.symbol), *start = strstr(code, label);
        char *end = start ? strstr(start, "\n\t.size\t") : NULL;
        if (end) {
            put_code(out, code, start, NULL);
            put_code(out, start, end, &f);
            code = end;
        }
        free(label);
        free(f.statements);
        free(f.loops);
    }
    put_code(out, code, last, NULL);
    text_close(out);
    write_whole(assembly_path, annotated, size);
    free(annotated);
    free(assembly);
    free(listing);
}
