#include "record.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "text.h"

static fact *add(fact *parent, fact_kind kind, const char *key, const char *label) {
    fact *added = host_alloc(1, sizeof *added);
    added->kind = kind;
    added->key = key ? text_format("%s", key) : NULL;
    added->label = label ? text_format("%s", label) : NULL;
    *(parent->last ? &parent->last->next : &parent->first) = added;
    return parent->last = added;
}

static void set_text(fact *target, const char *format, va_list arguments) {
    char *text = text_vformat(format, arguments);
    free(target->text);
    target->text = text;
}

void fact_show_as(fact *number, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_text(number, format, arguments);
    va_end(arguments);
}

fact *fact_group(fact *parent, const char *key, const char *label) {
    return add(parent, FACT_GROUP, key, label);
}

fact *fact_list(fact *parent, const char *key, const char *label) {
    return add(parent, FACT_LIST, key, label);
}

fact *fact_whole(fact *parent, const char *key, const char *label, int64_t value) {
    fact *added = add(parent, FACT_WHOLE, key, label);
    added->whole = value;
    fact_show_as(added, "%" PRId64, value);
    return added;
}

fact *fact_number(fact *parent, const char *key, const char *label, double value) {
    fact *added = add(parent, FACT_NUMBER, key, label);
    added->number = value;
    fact_show_as(added, "%s", isnan(value) ? "unknown" : format_figure(value).text);
    return added;
}

void fact_pair(fact *parent, const char *key, double first, double second) {
    fact *list = fact_list(parent, key, NULL);
    fact_number(list, NULL, NULL, first);
    fact_number(list, NULL, NULL, second);
}

fact *fact_flag(fact *parent, const char *key, const char *label, bool value) {
    fact *added = add(parent, FACT_FLAG, key, label);
    added->whole = value;
    fact_show_as(added, "%s", value ? "yes" : "no");
    return added;
}

fact *fact_text(fact *parent, const char *key, const char *label, const char *format, ...) {
    fact *added = add(parent, FACT_TEXT, key, label);
    va_list arguments;
    va_start(arguments, format);
    set_text(added, format, arguments);
    va_end(arguments);
    return added;
}

lab_run *record_add_run(lab_record *record, const char *kernel, const char *idea) {
    lab_run **end = &record->runs;
    while (*end) end = &(*end)->next;
    *end = host_alloc(1, sizeof **end);
    **end =
        (lab_run){.kernel = kernel, .idea = idea, .kernel_ms = NAN, .total_ms = NAN, .rate = NAN};
    return *end;
}

const lab_run *record_find_run(const lab_record *record, const char *kernel) {
    for (const lab_run *run = record->runs; run; run = run->next)
        if (!run->skipped && strcmp(run->kernel, kernel) == 0) return run;
    return NULL;
}

/* A skip is not a failure, but a ladder of nothing but skips has shown nothing. */
bool record_passed(const lab_record *record) {
    bool any_ran = !record->runs;
    for (const lab_run *run = record->runs; run; run = run->next) {
        if (run->skipped) continue;
        if (!run->verdict.passed) return false;
        any_ran = true;
    }
    return any_ran;
}

bool record_on_gpu(const lab_record *record) { return strcmp(record->backend, "gpu") == 0; }

const char *record_time_kind(const lab_record *record) {
    return record->card ? "estimated" : record_on_gpu(record) ? "kernel" : "emulated";
}

double record_speedup(const lab_record *record, const lab_run *run) {
    bool fair = record_on_gpu(record) && run->has_baseline && run->verdict.passed;
    return fair ? record->cpu_ms / run->kernel_ms : NAN;
}

static void free_children(fact *parent) {
    for (fact *child = parent->first, *next; child; child = next) {
        next = child->next;
        free_children(child);
        free(child->key);
        free(child->label);
        free(child->text);
        free(child);
    }
}

void record_free(lab_record *record) {
    free_children(&record->problem);
    free_children(&record->result);
    for (lab_run *run = record->runs, *next; run; run = next) {
        next = run->next;
        free(run->skipped);
        free(run->notes);
        free(run->checker_json);
        free(run->pictures);
        free(run->verdict.mismatch);
        free(run);
    }
    free(record->picture);
    free(record->plot);
    free(record->caption);
    free(record);
}

void record_free_all(lab_record *first) {
    for (lab_record *next; first; first = next) {
        next = first->next;
        record_free(first);
    }
}
