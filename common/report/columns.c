#include "columns.h"

#include <inttypes.h>
#include <math.h>

static short_text figure(double value, const char *suffix) {
    return isnan(value) ? format_short("-")
                        : format_short("%s%s", format_figure(value).text, suffix);
}

static short_text magnitude(double value) {
    return isnan(value)
               ? format_short("-")
               : format_short(value == floor(value) && value < 1e9 ? "%.0f" : "%.1e", value);
}

short_text column_cell(const lab_record *record, const lab_run *run, int column) {
    if (column == COLUMN_KERNEL) return format_short("%s", run->kernel);
    if (run->skipped) return format_short("%s", column == COLUMN_CHECK ? "skipped" : "-");
    switch (column) {
    case COLUMN_CHECK:
        return format_short("%s", !run->verdict.passed   ? "WRONG"
                                  : record->is_unchecked ? "none"
                                                         : "ok");
    case COLUMN_ERROR: return magnitude(run->verdict.error);
    case COLUMN_TOLERANCE: return magnitude(run->verdict.tolerance);
    case COLUMN_KERNEL_MS: return figure(run->kernel_ms, "");
    case COLUMN_TOTAL_MS: return figure(run->total_ms, "");
    case COLUMN_RATE: return figure(run->rate, "");
    case COLUMN_LIMIT: return format_short("%s", record->card && run->limit ? run->limit : "-");
    default: return figure(record_speedup(record, run), "x");
    }
}

static bool is_filled(const lab_record *record, int column) {
    for (const lab_run *run = record->runs; run; run = run->next)
        if (column_cell(record, run, column).text[0] != '-') return true;
    return false;
}

short_text column_title(const lab_record *record, int column) {
    short_text time = format_short("%s ms", record_time_kind(record));
    const char *const titles[COLUMNS] = {
        "kernel",          "check",    "error",
        "tolerance",       time.text,  record->card ? "with copies" : "total ms",
        record->rate_unit, "speed-up", "limited by"};
    return format_short("%s", is_filled(record, column) ? titles[column] : "");
}

short_text record_heading(const lab_record *record) {
    if (record->variant < 0) return format_short("seed %" PRIu64, record->seed);
    return format_short("variant %d, seed %" PRIu64, record->variant, record->seed);
}

const char *record_verdict(const lab_record *record) {
    return !record_passed(record) ? "FAILED" : record->is_unchecked ? "NOT CHECKED" : "PASSED";
}

char *record_footnote(const lab_record *record) {
    if (!is_filled(record, COLUMN_KERNEL_MS)) return NULL;
    if (record->card)
        return text_format(
            "All figures in this table are estimates for %s, from a model.%s", record->card,
            record->is_unchecked ? " Only some blocks ran, so no result was checked." : "");
    if (!record_on_gpu(record))
        return text_format("These are the emulator's times. They say nothing about a GPU.");
    if (!is_filled(record, COLUMN_SPEEDUP)) return text_format("Total adds the transfers.");
    return text_format("Total adds the transfers. Speed-up is the kernel's, over %s.",
                       record->baseline);
}
