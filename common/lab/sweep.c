#include "sweep.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "outfile.h"
#include "plot.h"
#include "text.h"

enum { MOST_SIZES = 10000 };

bool sweep_parse(const char *text, lab_sweep *sweep, lab_error *error) {
    *sweep = (lab_sweep){0};
    const char *at = parse_whole(text, &sweep->from);
    at = at && *at == ':' ? parse_whole(at + 1, &sweep->to) : NULL;
    at = at && *at == ':' ? parse_whole(at + 1, &sweep->step) : NULL;
    if (!at || *at || sweep->from < 1 || sweep->to < sweep->from || sweep->step < 1)
        return fail(error, EXIT_BAD_INPUT,
                    "a sweep is FROM:TO:STEP with 1 <= FROM <= TO and STEP >= 1, such as "
                    "64:1024:64, not '%s'.",
                    format_excerpt(text).text);
    uint64_t steps = (sweep->to - sweep->from) / sweep->step;
    if (steps >= MOST_SIZES)
        return fail(error, EXIT_BAD_INPUT, "the sweep %s has over %d sizes. Use a larger step.",
                    text, MOST_SIZES);
    sweep->to = sweep->from + steps * sweep->step;
    if (steps == 0) sweep->step = 1;
    return true;
}

lab_sweep sweep_read(const lab_session *lab) {
    flags_exclude(&lab->flags, "sweep", "size verify save-input input input-a input-b");
    if (lab->first_variant != lab->last_variant)
        die(EXIT_BAD_INPUT, "--sweep takes one variant, not all.");
    lab_sweep sweep;
    lab_error error;
    if (!sweep_parse(flag_text(&lab->flags, "sweep"), &sweep, &error)) die_of(&error);
    return sweep;
}

static int64_t size_of(const lab_record *record) {
    for (const fact *f = record->problem.first; f; f = f->next)
        if (f->key && strcmp(f->key, "size") == 0) return f->whole;
    return 0;
}

/* The time of a wrong result is not worth having. */
static double if_right(const lab_run *run, double ms) { return run->verdict.passed ? ms : NAN; }

static const lab_run *last_run(const lab_record *record) {
    const lab_run *run = record->runs;
    while (run->next) run = run->next;
    return run;
}

static void put_cell(FILE *out, double ms) {
    if (isnan(ms)) fputc(',', out);
    else fprintf(out, ",%.6g", ms);
}

void sweep_csv_row(FILE *out, const lab_record *record, bool with_header) {
    if (with_header) {
        fprintf(out, "size,backend,passed,cpu_ms,cpu_baseline%s",
                record->library ? ",library_ms" : "");
        for (const lab_run *run = record->runs; run; run = run->next)
            fprintf(out,
                    record->card ? ",%s_estimated_ms,%s_estimated_total_ms" : ",%s_ms,%s_total_ms",
                    run->kernel, run->kernel);
        fputc('\n', out);
    }
    fprintf(out, "%" PRId64 ",%s,%s", size_of(record), record->backend,
            !record_passed(record) ? "false"
            : record->is_unchecked ? ""
                                   : "true");
    put_cell(out, record->cpu_ms);
    fprintf(out, ",%s", isnan(record->cpu_ms) ? "" : record->baseline);
    if (record->library) put_cell(out, record->library_ms);
    for (const lab_run *run = record->runs; run; run = run->next) {
        put_cell(out, if_right(run, run->kernel_ms));
        put_cell(out, if_right(run, run->total_ms));
    }
    fputc('\n', out);
}

/* The size from which the GPU is ahead at every size that the CPU was timed at, or 0. */
static int64_t find_crossover(const lab_record *records, bool of_library) {
    int64_t from = 0;
    for (const lab_record *record = records; record && record_on_gpu(record);
         record = record->next) {
        double cpu_ms = of_library ? record->library_ms : record->cpu_ms;
        const lab_run *run = last_run(record);
        if (isnan(cpu_ms)) continue;
        if (!(if_right(run, run->total_ms) < cpu_ms)) from = 0;
        else if (from == 0) from = size_of(record);
    }
    return from;
}

void sweep_name_crossover(const lab_record *records) {
    if (!record_on_gpu(records)) {
        notice("%s times give no crossover between CPU and GPU.",
               records->card ? "estimated" : "the emulator's");
        return;
    }
    for (int of_library = 0; of_library < (records->library ? 2 : 1); of_library++) {
        const char *kernel = last_run(records)->kernel,
                   *rival = of_library ? records->library : "the CPU";
        int64_t from = find_crossover(records, of_library);
        if (from == 0)
            notice("'%s', with its transfers, is not ahead of %s by the last size.", kernel, rival);
        else
            notice("'%s', with its transfers, stays ahead of %s from size %" PRId64 "%s.", kernel,
                   rival, from, from == size_of(records) ? ", the first of this sweep" : "");
    }
}

typedef struct {
    plot_line *lines;
    double *y;
    size_t count, room, points;
} line_set;

static void add_point(line_set *set, const char *label, size_t i, double ms) {
    size_t line = 0;
    while (line < set->count && strcmp(set->lines[line].label, label) != 0) line++;
    if (line == set->room || isnan(ms)) return;
    if (line == set->count)
        set->lines[set->count++] = (plot_line){label, set->y + line * set->points};
    set->y[line * set->points + i] = ms;
}

/* The CPU has a line for each baseline, since the reference changes method as sizes grow. */
void sweep_plot(FILE *out, const lab_record *records) {
    enum { OTHER_LINES = 3 };
    if (!records) return;
    line_set set = {.room = OTHER_LINES};
    for (const lab_record *record = records; record; record = record->next) set.points++;
    for (const lab_run *run = records->runs; run; run = run->next) set.room++;
    set.lines = host_alloc(set.room, sizeof *set.lines);
    set.y = host_alloc(set.room * set.points, sizeof *set.y);
    double *x = host_alloc(set.points, sizeof *x);
    bool on_gpu = record_on_gpu(records);
    short_text with_transfers = format_short("%s + transfers", last_run(records)->kernel);
    size_t i = 0;
    for (const lab_record *record = records; record; record = record->next, i++) {
        x[i] = (double)size_of(record);
        for (const lab_run *run = record->runs; run; run = run->next)
            add_point(&set, run->kernel, i, if_right(run, run->kernel_ms));
        if (!on_gpu) continue;
        add_point(&set, with_transfers.text, i,
                  if_right(last_run(record), last_run(record)->total_ms));
        if (record->baseline) add_point(&set, record->baseline, i, record->cpu_ms);
        if (record->library) add_point(&set, record->library, i, record->library_ms);
    }
    int64_t crossover = find_crossover(records, false);
    short_text mark = format_short("the GPU stays ahead from %" PRId64, crossover);
    char *title =
        text_format("%s on %s", records->lab, records->card ? records->card : records->device);
    plot_lines(out, &(plot_chart){title, "Size",
                                  records->card ? "Estimated time, ms"
                                  : on_gpu      ? "Time, ms"
                                                : "Emulated time, ms",
                                  x, (int)set.points, set.lines, (int)set.count, (double)crossover,
                                  crossover ? mark.text : NULL, false});
    free(title);
    free(set.lines);
    free(set.y);
    free(x);
}

void sweep_write(const char *path, const lab_record *records) {
    FILE *out = outfile_open(path);
    if (has_extension(path, ".svg")) sweep_plot(out, records);
    else
        for (const lab_record *record = records; record; record = record->next)
            sweep_csv_row(out, record, record == records);
    outfile_close(out);
    outfile_commit();
}

void sweep_save(const lab_session *lab) {
    const char *name;
    for (int n = 0; (name = flag_nth(&lab->flags, "output", n)); n++) {
        char *path = lab_path_for(name, lab->first_variant);
        sweep_write(path, lab->records);
        free(path);
    }
}

void sweep_finish(const lab_session *lab) {
    sweep_name_crossover(lab->records);
    if (!flag_text(&lab->flags, "output") && !lab->report_path)
        notice("for the plot, add --output times.svg or --report times.html.");
}
