#include "sim.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "../check/files.h"
#include "../check/source_text.h"
#include "whole_file.h"

enum { MOST_STATEMENTS = 5000, SIM_SECONDS = 120 };

static bool is_in_word(char c) { return isalnum((unsigned char)c) || c == '_'; }

static void add_statement(listing *into, FILE *out, statement made, const char *start,
                          const char *end) {
    char *bare = textf("%.*s", (int)(end - start), start), *to = bare;
    for (const char *c = start; c < end; c++) {
        bool is_space = isspace((unsigned char)*c) || (unsigned char)*c >= 0x80;
        made.tokens += !is_space && !(c > start && is_in_word(*c) && is_in_word(c[-1]));
        if (!is_space) *to++ = *c;
        fputc(is_space ? ' ' : *c, out);
    }
    *to = '\0';
    made.text = bare;
    fputc('\n', out);
    into->statements = array_grow(into->statements, into->count, sizeof made);
    into->statements[into->count++] = made;
}

/* Braces are left out, as they come and go around a single statement. So are includes and pragmas.
 */
static void add_file(listing *into, FILE *out, size_t file, const char *text) {
    size_t line = 1;
    for (const char *at = text; *at && into->count < MOST_STATEMENTS;) {
        if (isspace((unsigned char)*at) || strchr("{};", *at)) {
            line += *at++ == '\n';
            continue;
        }
        const char *end = at + strcspn(at, *at == '#' ? "\n" : "{};#");
        statement made = {.file = file, .line = line};
        for (const char *c = at; c < end; c++) line += *c == '\n';
        made.last_line = line;
        for (const char *c = end; isspace((unsigned char)c[-1]); c--)
            made.last_line -= c[-1] == '\n';
        if (*at != '#' || strncmp(at + 1 + strspn(at + 1, " \t"), "define", 6) == 0)
            add_statement(into, out, made, at, end + (*end == ';'));
        at = end;
    }
}

listing make_listing(file_list files, const char *folder, size_t number) {
    listing made = {textf("%s/%zu", folder, number), .files = files};
    char *text;
    size_t size;
    FILE *out = text_open(&text, &size);
    for (size_t i = 0; i < files.count; i++) {
        const handed_file *file = &files.files[i];
        const char *source = is_companion(file->name) ? read_source(file->path) : NULL;
        if (source) add_file(&made, out, i, without_comments(source));
    }
    text_close(out);
    write_whole(made.path, text, size);
    free(text);
    return made;
}

static int by_listing(const void *left, const void *right) {
    const shared_run *a = left, *b = right;
    return a->other != b->other ? (a->other > b->other) - (a->other < b->other)
                                : (a->first > b->first) - (a->first < b->first);
}

/* Reads "12: line 3-9" into three numbers. Returns what follows, or NULL. */
static const char *read_place(const char *text, size_t numbers[3]) {
    for (int i = 0; i < 3; i++) {
        char *end;
        text += strspn(text, i ? ": line-" : " |");
        numbers[i] = strtoul(text, &end, 10);
        if (end == text) return NULL;
        text = end;
    }
    return text;
}

shared_runs find_runs(const listing *all, size_t own, size_t from, size_t to, int least_tokens) {
    const char *folder = textf("%.*s", (int)(base_name(all->path) - all->path), all->path);
    process_plan plan = {.folder = folder, .limits = {SIM_SECONDS, 0x1p31, 1000}};
    pass_on(&plan.environment, "PATH");
    words_split(&plan.command,
                textf("sim_c++ -e -S -n -T -w 80 -o runs -r %d %zu /", least_tokens, own));
    for (size_t i = from; i < to; i++)
        if (i != own) words_add(&plan.command, base_name(all[i].path));
    process *sim = process_start(plan);
    process_finish(sim);
    if (sim->status != 0)
        return (shared_runs){.failure =
                                 textf("sim_c++ %s. %s", process_fate(sim), process_output(sim))};

    shared_runs found = {0};
    size_t size, a[3], b[3];
    char *text = read_whole(textf("%s/runs", folder), &size);
    found.runs = host_alloc(size / 20 + 1, sizeof *found.runs);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        const char *second = read_place(line, a);
        if (second && read_place(second, b) && a[0] == own && b[0] >= from && b[0] < to &&
            a[1] > 0 && b[1] > 0 && a[2] <= all[own].count && b[2] <= all[b[0]].count)
            found.runs[found.count++] = (shared_run){b[0], a[1] - 1, a[2] - 1, b[1] - 1, b[2] - 1};
    }
    free(text);
    qsort(found.runs, found.count, sizeof *found.runs, by_listing);
    return found;
}
