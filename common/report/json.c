/* A record as one line of JSON. docs/reference.md lists the keys. */
#include <inttypes.h>
#include <math.h>

#include "report.h"
#include "text.h"

static void put_number(FILE *out, double value) {
    fputs(isfinite(value) ? format_exact(value).text : "null", out);
}

static void put_member(FILE *out, const char *key, double value) {
    fprintf(out, ", \"%s\": ", key);
    put_number(out, value);
}

static void put_text_member(FILE *out, const char *key, const char *text) {
    fprintf(out, ", \"%s\": ", key);
    put_json_string(out, text);
}

static void put_fact(FILE *out, const fact *value) {
    switch (value->kind) {
    case FACT_WHOLE: fprintf(out, "%" PRId64, value->whole); return;
    case FACT_NUMBER: put_number(out, value->number); return;
    case FACT_FLAG: fputs(value->whole ? "true" : "false", out); return;
    case FACT_TEXT: put_json_string(out, value->text); return;
    case FACT_GROUP:
    case FACT_LIST: break;
    }
    bool is_list = value->kind == FACT_LIST;
    const char *separator = "";
    fputc(is_list ? '[' : '{', out);
    for (const fact *child = value->first; child; child = child->next) {
        if (!is_list && !child->key) continue;
        fputs(separator, out);
        separator = ", ";
        if (!is_list) fprintf(out, "\"%s\": ", child->key);
        put_fact(out, child);
    }
    fputc(is_list ? ']' : '}', out);
}

static void put_passed(FILE *out, const lab_record *record, bool passed) {
    fprintf(out, ", \"passed\": %s", !passed ? "false" : record->is_unchecked ? "null" : "true");
}

static void put_run(FILE *out, const lab_record *record, const lab_run *run) {
    fprintf(out, "{\"kernel\": \"%s\"", run->kernel);
    if (run->skipped) {
        put_text_member(out, "skipped", run->skipped);
    } else {
        put_passed(out, record, run->verdict.passed);
        put_member(out, "error", run->verdict.error);
        put_member(out, "tolerance", run->verdict.tolerance);
        put_member(out, "kernel_ms", record->card ? NAN : run->kernel_ms);
        put_member(out, "total_ms", record->card ? NAN : run->total_ms);
        if (record->card) {
            put_member(out, "estimated_ms", run->kernel_ms);
            put_member(out, "estimated_total_ms", run->total_ms);
            if (run->limit) put_text_member(out, "limit", run->limit);
        }
        if (!isnan(run->rate))
            put_member(
                out, format_short("%s%s", record->card ? "estimated_" : "", record->rate_key).text,
                run->rate);
        double speedup = record_speedup(record, run);
        if (!isnan(speedup)) put_member(out, "speedup", speedup);
        if (run->verdict.mismatch) put_text_member(out, "mismatch", run->verdict.mismatch);
        if (run->checker_json) fprintf(out, ", %s", run->checker_json);
    }
    fputc('}', out);
}

void report_json(FILE *out, const lab_record *record) {
    fprintf(out, "{\"schema\": 1, \"lab\": \"%s\"", record->lab);
    put_member(out, "variant", record->variant < 0 ? NAN : (double)record->variant);
    fprintf(out, ", \"seed\": %" PRIu64, record->seed);
    put_text_member(out, "backend", record->backend);
    put_text_member(out, "device", record->device);
    fputs(", \"problem\": ", out);
    put_fact(out, &record->problem);
    fputs(", \"result\": ", out);
    put_fact(out, &record->result);
    put_member(out, "cpu_ms", record->cpu_ms);
    if (!isnan(record->cpu_ms)) put_text_member(out, "baseline", record->baseline);
    if (record->card) put_text_member(out, "card", record->card);
    if (record->card) fprintf(out, ", \"checked\": %s", record->is_unchecked ? "false" : "true");
    put_passed(out, record, record_passed(record));
    fputs(", \"runs\": [", out);
    for (const lab_run *run = record->runs; run; run = run->next) {
        put_run(out, record, run);
        if (run->next) fputs(", ", out);
    }
    fputs("]}\n", out);
}
