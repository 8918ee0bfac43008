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

lab_sweep sweep_read(const lab_session *lab) {
    flags_exclude(&lab->flags, "sweep", "size verify save-input input input-a input-b");
    if (lab->first_variant != lab->last_variant)
        die(EXIT_BAD_INPUT, "--sweep takes one variant, not all.");
    const char *text = flag_text(&lab->flags, "sweep");
    lab_sweep sweep = {0};
    const char *at = parse_whole(text, &sweep.from);
    at = at && *at == ':' ? parse_whole(at + 1, &sweep.to) : NULL;
    at = at && *at == ':' ? parse_whole(at + 1, &sweep.step) : NULL;
    if (!at || *at || sweep.from < 1 || sweep.to < sweep.from || sweep.step < 1)
        die(EXIT_BAD_INPUT,
            "--sweep must be FROM:TO:STEP with 1 <= FROM <= TO and STEP >= 1, such as 64:1024:64, "
            "not '%s'.",
            format_excerpt(text).text);
    uint64_t steps = (sweep.to - sweep.from) / sweep.step;
    if (steps >= MOST_SIZES)
        die(EXIT_BAD_INPUT, "--sweep %s has over %d sizes. Use a larger step.", text, MOST_SIZES);
    sweep.to = sweep.from + steps * sweep.step;
    if (steps == 0) sweep.step = 1;
    return sweep;
}

static int64_t size_of(const lab_record *record) {
    for (const fact *f = record->problem.first; f; f = f->next)
        if (f->key && strcmp(f->key, "size") == 0) return f->whole;
    return 0;
}

/* The time of a wrong result is not worth having. */
static double time_of(const lab_run *run) { return run->verdict.passed ? run->kernel_ms : NAN; }

static void put_cell(FILE *out, double ms) {
    if (isnan(ms)) fputc(',', out);
    else fprintf(out, ",%.6g", ms);
}

void sweep_csv_row(FILE *out, const lab_record *record, bool with_header) {
    if (with_header) {
        fputs("size,backend,passed,cpu_ms,cpu_baseline", out);
        for (const lab_run *run = record->runs; run; run = run->next)
            fprintf(out, ",%s_ms", run->kernel);
        fputc('\n', out);
    }
    fprintf(out, "%" PRId64 ",%s,%s", size_of(record), record->backend,
            record_passed(record) ? "true" : "false");
    put_cell(out, record->cpu_ms);
    fprintf(out, ",%s", isnan(record->cpu_ms) ? "" : record->baseline);
    for (const lab_run *run = record->runs; run; run = run->next) put_cell(out, time_of(run));
    fputc('\n', out);
}

/* The CPU has a line for each baseline, since the reference changes method as sizes grow. */
void sweep_plot(FILE *out, const lab_record *records) {
    enum { BASELINES = 2 };
    if (!records) return;
    size_t points = 0, kernels = 0;
    for (const lab_record *record = records; record; record = record->next) points++;
    for (const lab_run *run = records->runs; run; run = run->next) kernels++;
    double *x = host_alloc(points * (1 + kernels + BASELINES), sizeof *x), *y = x + points;
    plot_line *lines = host_alloc(kernels + BASELINES, sizeof *lines);
    bool on_gpu = record_on_gpu(records);
    size_t count = kernels, i = 0;
    for (const lab_record *record = records; record; record = record->next, i++) {
        x[i] = (double)size_of(record);
        size_t line = 0;
        for (const lab_run *run = record->runs; run; run = run->next, line++) {
            lines[line] = (plot_line){run->kernel, y + line * points};
            y[line * points + i] = time_of(run);
        }
        if (!on_gpu || isnan(record->cpu_ms)) continue;
        while (line < count && strcmp(lines[line].label, record->baseline) != 0) line++;
        if (line == kernels + BASELINES) continue;
        if (line == count) lines[count++] = (plot_line){record->baseline, y + line * points};
        y[line * points + i] = record->cpu_ms;
    }
    char *title = text_format("%s on %s", records->lab, records->device);
    plot_lines(out, &(plot_chart){title, "Size", on_gpu ? "Time, ms" : "Emulated time, ms", x,
                                  (int)points, lines, (int)count});
    free(title);
    free(lines);
    free(x);
}

void sweep_save(const lab_session *lab) {
    const char *path;
    for (int n = 0; (path = flag_nth(&lab->flags, "output", n)); n++) {
        FILE *out = outfile_open(path);
        if (has_extension(path, ".svg")) sweep_plot(out, lab->records);
        else
            for (const lab_record *record = lab->records; record; record = record->next)
                sweep_csv_row(out, record, record == lab->records);
        outfile_close(out);
    }
    outfile_commit();
}
