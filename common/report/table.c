/* A record for a terminal. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "columns.h"
#include "report.h"

static void put_coloured(FILE *out, const lab_record *record, const char *text, int width,
                         bool good) {
    const char *no_colour = getenv("NO_COLOR");
    bool colour =
        isatty(fileno(out)) && !(no_colour && *no_colour) && !(good && record->is_unchecked);
    if (colour) fprintf(out, "\033[%sm%*s\033[0m", good ? "32" : "1;31", width, text);
    else fprintf(out, "%*s", width, text);
}

/* Each line of `text` after the first starts at `indent`. A file's name may hold anything, so
 * control characters are replaced. */
static void put_lines(FILE *out, const char *text, int indent) {
    for (; *text; text++) {
        if (*text != '\n') fputc((unsigned char)*text < ' ' ? '?' : *text, out);
        else if (text[1]) fprintf(out, "\n%*s", indent, "");
    }
    fputc('\n', out);
}

static int label_width(const fact *parent, int width) {
    for (const fact *f = parent->first; f; f = f->next)
        if (f->label && f->text && (int)strlen(f->label) > width) width = (int)strlen(f->label);
    return width;
}

static void put_facts(FILE *out, const fact *parent, int indent, int width) {
    for (const fact *f = parent->first; f; f = f->next) {
        if (!f->label) continue;
        if (f->text) {
            fprintf(out, "%*s%-*s  ", indent, "", width, f->label);
            put_lines(out, f->text, indent + width + 2);
        } else if (*f->label) {
            fprintf(out, "%s%*s%s\n", indent == 2 ? "\n" : "", indent, "", f->label);
            put_facts(out, f, indent + 2, label_width(f, 0));
        } else {
            put_facts(out, f, indent, label_width(f, 0));
        }
    }
}

static void put_runs(FILE *out, const lab_record *record) {
    int widths[COLUMNS];
    fputc('\n', out);
    for (int column = 0; column < COLUMNS; column++) {
        short_text title = column_title(record, column);
        int width = (int)strlen(title.text);
        for (const lab_run *run = record->runs; run && width; run = run->next)
            width = (int)fmax(width, (double)strlen(column_cell(record, run, column).text));
        widths[column] = column == COLUMN_KERNEL ? -width : width;
        if (width) fprintf(out, "  %*s", widths[column], title.text);
    }
    for (const lab_run *run = record->runs; run; run = run->next) {
        fputc('\n', out);
        for (int column = 0; column < (run->skipped ? COLUMN_ERROR : COLUMNS); column++) {
            if (!widths[column]) continue;
            short_text cell = column_cell(record, run, column);
            fputs("  ", out);
            if (column == COLUMN_CHECK && !run->skipped)
                put_coloured(out, record, cell.text, widths[column], run->verdict.passed);
            else fprintf(out, "%*s", widths[column], cell.text);
        }
        if (run->skipped) fprintf(out, ": %s", run->skipped);
    }
    fputc('\n', out);
}

static void put_mismatches(FILE *out, const lab_record *record) {
    for (const lab_run *run = record->runs; run; run = run->next) {
        const char *texts[] = {run->verdict.mismatch, run->notes};
        for (int i = 0; i < 2; i++) {
            if (!texts[i]) continue;
            fprintf(out, "\n  %s: ", run->kernel);
            put_lines(out, texts[i], 2);
        }
    }
}

void report_table(FILE *out, const lab_record *record) {
    fprintf(out, "%s, %s, on %s\n", record->lab, record_heading(record).text, record->device);
    int width = label_width(&record->problem, label_width(&record->result, 8));
    put_facts(out, &record->problem, 2, width);
    if (!isnan(record->cpu_ms))
        fprintf(out, "  %-*s  %s ms, %s\n", width, "CPU time", format_figure(record->cpu_ms).text,
                record->baseline);
    put_facts(out, &record->result, 2, width);
    if (!record->runs) return;
    put_runs(out, record);
    char *footnote = record_footnote(record);
    if (footnote) fprintf(out, "  %s\n", footnote);
    free(footnote);
    put_mismatches(out, record);
    fputc('\n', out);
    bool passed = record_passed(record);
    put_coloured(out, record, record_verdict(record), 0, passed);
    fputc('\n', out);
}

void report_brief(FILE *out, const lab_record *record, bool with_header) {
    bool on_gpu = record_on_gpu(record);
    int width = record->card ? 12 : 11;
    if (with_header)
        fprintf(out, "On %s\n%-13s %-32s %7s %8s %*s %9s  %s\n",
                record->card ? record->card : record->device, "lab", "problem", "agree", "CPU ms",
                width, on_gpu ? "GPU ms" : format_short("%s ms", record_time_kind(record)).text,
                "speed-up", "check");
    int ran = 0, agree = 0;
    const lab_run *best = NULL;
    for (const lab_run *run = record->runs; run; run = run->next) {
        ran += !run->skipped;
        agree += run->verdict.passed;
        if (run->verdict.passed && run->has_baseline && (!best || run->kernel_ms < best->kernel_ms))
            best = run;
    }
    short_text problem = record->variant < 0
                             ? format_short("%s", record->summary)
                             : format_short("variant %d, %s", record->variant, record->summary);
    fprintf(out, "%-13s %-32s %7s %8s %*s %9s  ", record->lab, problem.text,
            record->is_unchecked ? "-" : format_short("%d of %d", agree, ran).text,
            isnan(record->cpu_ms) ? "-" : format_figure(record->cpu_ms).text, width,
            best ? column_cell(record, best, COLUMN_KERNEL_MS).text : "-",
            best ? column_cell(record, best, COLUMN_SPEEDUP).text : "-");
    bool passed = record_passed(record);
    put_coloured(out, record, record_verdict(record), 0, passed);
    fputc('\n', out);
    put_mismatches(out, record);
}
