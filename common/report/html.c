/* Records as one self-contained page. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "columns.h"
#include "host.h"
#include "plot.h"
#include "report.h"
#include "style.h"
#include "sweep.h"

static void put_element(FILE *out, const char *open, const char *text, const char *close) {
    fputs(open, out);
    put_html(out, text);
    fputs(close, out);
}

static void put_row(FILE *out, const char *label, const char *text) {
    put_element(out, "<tr><th>", label, "</th>");
    if (strchr(text, '\n'))
        put_element(out, "<td><pre class=\"drawing\">", text, "</pre></td></tr>\n");
    else put_element(out, "<td>", text, "</td></tr>\n");
}

static void put_values(FILE *out, const fact *parent) {
    for (const fact *f = parent->first; f; f = f->next)
        if (f->label && f->text) put_row(out, f->label, f->text);
}

static void put_groups(FILE *out, const fact *parent) {
    for (const fact *f = parent->first; f; f = f->next) {
        if (!f->label || f->text) continue;
        if (*f->label) put_element(out, "<h3>", f->label, "</h3>\n");
        fputs("<table class=\"facts\">", out);
        put_values(out, f);
        fputs("</table>\n", out);
        put_groups(out, f);
    }
}

static const char *verdict_class(const lab_record *record, bool passed) {
    return !passed ? "bad" : record->is_unchecked ? "" : "good";
}

static const char *cell_class(const lab_record *record, const lab_run *run, int column) {
    if (column > COLUMN_CHECK) return "n";
    if (column == COLUMN_KERNEL || !run || run->skipped) return "";
    return verdict_class(record, run->verdict.passed);
}

static void put_runs(FILE *out, const lab_record *record) {
    fputs("<div class=\"wide\"><table class=\"runs\"><tr>", out);
    for (int column = 0; column < COLUMNS; column++)
        if (column_title(record, column).text[0])
            fprintf(out, "<th class=\"%s\">%s</th>", cell_class(record, NULL, column),
                    column_title(record, column).text);
    fputs("<th></th></tr>\n", out);
    for (const lab_run *run = record->runs; run; run = run->next) {
        fputs("<tr>", out);
        for (int column = 0; column < COLUMNS; column++)
            if (column_title(record, column).text[0])
                fprintf(out, "<td class=\"%s\">%s</td>", cell_class(record, run, column),
                        column_cell(record, run, column).text);
        put_element(out, "<td class=\"note\">", run->skipped ? run->skipped : run->idea,
                    "</td></tr>\n");
    }
    fputs("</table></div>\n", out);
    char *footnote = record_footnote(record);
    if (footnote) put_element(out, "<p class=\"note\">", footnote, "</p>\n");
    free(footnote);
    for (const lab_run *run = record->runs; run; run = run->next) {
        if (run->notes && !record->card) put_element(out, "<h3>", run->kernel, "</h3>");
        if (run->notes && !record->card)
            put_element(out, "<pre class=\"notes\">", run->notes, "</pre>\n");
        if (!run->verdict.mismatch) continue;
        put_element(out, "<h3 class=\"bad\">", run->kernel, "</h3>");
        put_element(out, "<pre>", run->verdict.mismatch, "</pre>\n");
    }
}

static void put_time_plot(FILE *out, const lab_record *record) {
    size_t room = 2;
    for (const lab_run *run = record->runs; run; run = run->next) room++;
    plot_bar *bars = host_alloc(room, sizeof *bars);
    bool on_gpu = record_on_gpu(record);
    int count = 0;
    if (on_gpu && record->cpu_ms > 0) bars[count++] = (plot_bar){"CPU", record->cpu_ms, true};
    if (on_gpu && record->library_ms > 0 && record->library != record->baseline)
        bars[count++] = (plot_bar){record->library, record->library_ms, true};
    int first_kernel = count;
    for (const lab_run *run = record->runs; run; run = run->next)
        if (run->verdict.passed && run->has_baseline && run->kernel_ms > 0)
            bars[count++] = (plot_bar){run->kernel, run->kernel_ms, false};
    if (count > first_kernel) {
        fputs("<figure>", out);
        plot_bars(out,
                  record->card ? "Estimated time, ms"
                  : on_gpu     ? "Kernel time, ms"
                               : "Emulated time, ms",
                  bars, count);
        fputs("</figure>\n", out);
    }
    free(bars);
}

static void put_record(FILE *out, const lab_record *record, bool in_sweep) {
    bool passed = record_passed(record);
    fprintf(out, "<h2>%s, ", record_heading(record).text);
    put_html(out, record->summary);
    if (record->runs)
        fprintf(out, ": <span class=\"%s\">%s</span>", verdict_class(record, passed),
                !passed                ? "failed"
                : record->is_unchecked ? "not checked"
                                       : "passed");
    fputs("</h2>\n<table class=\"facts\">", out);
    put_values(out, &record->problem);
    if (!isnan(record->cpu_ms))
        put_row(
            out, "CPU time",
            format_short("%s ms, %s", format_figure(record->cpu_ms).text, record->baseline).text);
    put_values(out, &record->result);
    fputs("</table>\n", out);
    put_groups(out, &record->result);
    if (record->runs) put_runs(out, record);
    if (!in_sweep) put_time_plot(out, record);
    if (record->plot) fprintf(out, "<figure>%s</figure>\n", record->plot);
    if (record->picture) {
        put_element(out, "<figure><img alt=\"", record->caption, "\" src=\"data:image/png;base64,");
        put_base64(out, (const unsigned char *)record->picture, record->picture_bytes);
        put_element(out, "\"><figcaption>", record->caption, "</figcaption></figure>\n");
    }
    for (const lab_run *run = record->runs; run; run = run->next) {
        if (!run->pictures || !*run->pictures) continue;
        put_element(out, "<h2>Inside ", run->kernel, "</h2>\n");
        fputs(run->pictures, out);
    }
}

void report_html(FILE *out, const report_page *page) {
    fputs("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n",
          out);
    put_element(out, "<title>", page->title, "</title>\n");
    fprintf(out, "<style>%s</style></head><body>\n", page_style);
    put_element(out, "<h1>", page->title, "</h1>\n");
    put_element(out, "<pre>", page->command, "</pre>\n<table class=\"facts\">");
    put_values(out, page->device);
    fputs("</table>\n", out);
    if (page->is_sweep) {
        fputs("<figure>", out);
        sweep_plot(out, page->records);
        fputs("</figure>\n", out);
    }
    for (const lab_record *record = page->records; record; record = record->next)
        put_record(out, record, page->is_sweep);
    fputs("</body></html>\n", out);
}
