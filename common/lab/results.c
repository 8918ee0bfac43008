/* From records to the terminal, the page and the exit code. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "host.h"
#include "lab.h"
#include "outfile.h"
#include "report.h"
#include "sweep.h"
#include "text.h"

lab_record *lab_new_record(const lab_session *lab, int variant) {
    lab_record *record = host_alloc(1, sizeof *record);
    record->lab = lab->info->name;
    record->backend = lab->verifying ? "cpu" : lab->emulated ? "emu" : "gpu";
    record->device = lab->verifying ? "CPU" : lab->device.name;
    record->variant = variant;
    record->seed = lab->seed;
    record->card = lab->estimating ? lab->card.name : NULL;
    record->is_unchecked = lab->sampling;
    record->cpu_ms = record->library_ms = NAN;
    return record;
}

lab_run *lab_add_verify_run(const lab_session *lab, lab_record *record) {
    return record_add_run(record, "verify", lab->verify_path);
}

static int exit_code(const lab_record *record) {
    if (record_passed(record)) return EXIT_AGREES;
    for (const lab_run *run = record->runs; run; run = run->next)
        if (!run->skipped) return EXIT_WRONG;
    return EXIT_CANNOT;
}

void lab_report(lab_session *lab, lab_record *record) {
    bool is_first = !lab->records;
    lab_take_other_findings(record);
    if (lab->json) {
        report_json(stdout, record);
    } else if (lab->brief) {
        report_brief(stdout, record, is_first && !lab->no_header);
    } else if (lab->sweeping) {
        sweep_csv_row(stdout, record, is_first);
    } else {
        if (!is_first) putchar('\n');
        report_table(stdout, record);
    }
    flush_stdout();
    if (lab->status != EXIT_WRONG && exit_code(record)) lab->status = exit_code(record);
    lab_record **end = &lab->records;
    while (*end) end = &(*end)->next;
    *end = record;
}

/* As a shell would need it typed. The caller frees it. */
static char *command_line(const lab_session *lab) {
    char *text;
    size_t size;
    FILE *out = text_open(&text, &size);
    fputs(lab->info->name, out);
    for (char **word = lab->argv + 1; *word; word++) {
        fputc(' ', out);
        put_shell_word(out, *word);
    }
    text_close(out);
    return text;
}

static void write_page(const lab_session *lab, const char *name) {
    char *path = lab_path_for(name, lab->first_variant);
    lab_record *about = lab_new_record(lab, -1);
    fact *device = &about->result;
    fact_text(device, NULL, "device", "%s", about->device);
    if (record_on_gpu(about)) {
        fact_text(device, NULL, "compute capability", "%d.%d, with %d multiprocessors and %.1f GiB",
                  lab->device.major, lab->device.minor, lab->device.multiprocessors,
                  (double)lab->device.memory / 0x1p30);
        fact_text(device, NULL, "CUDA runtime", "%d.%d", lab->probe.runtime_version / 1000,
                  lab->probe.runtime_version % 1000 / 10);
    }
    char *title = text_format("%s: %s", lab->info->name, lab->info->title);
    char *command = command_line(lab);
    FILE *out = outfile_open(path);
    report_html(out, &(report_page){title, command, device, lab->records, lab->sweeping});
    outfile_close(out);
    free(path);
    free(command);
    free(title);
    record_free(about);
}

int lab_finish(lab_session *lab) {
    const char *page = lab->report_path;
    if (page) write_page(lab, page);
    flush_stdout();
    outfile_commit();
    name_the_variant_that_fits(lab);
    int status = lab->status;
    record_free_all(lab->records);
    flags_free(&lab->flags);
    free(lab);
    return status;
}
