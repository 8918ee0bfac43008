/* The one result record of a run, from which come the table, the JSON and the HTML report. */
#pragma once

#include <stdint.h>

#include "check.h"

typedef enum { FACT_GROUP, FACT_LIST, FACT_WHOLE, FACT_NUMBER, FACT_FLAG, FACT_TEXT } fact_kind;

/* `key` names a fact in JSON and `label` for people. With a NULL label only JSON has it, and with
 * a NULL key only people see it. A list holds groups. */
typedef struct fact {
    fact_kind kind;
    char *key, *label;
    char *text; /* the value as people see it, with its unit */
    double number;
    int64_t whole;
    struct fact *first, *last, *next;
} fact;

fact *fact_group(fact *parent, const char *key, const char *label);
fact *fact_list(fact *parent, const char *key, const char *label);
fact *fact_whole(fact *parent, const char *key, const char *label, int64_t value);
fact *fact_number(fact *parent, const char *key, const char *label, double value);
fact *fact_flag(fact *parent, const char *key, const char *label, bool value);
fact *fact_text(fact *parent, const char *key, const char *label, const char *format, ...)
    PRINTF_LIKE(4);

/* Two numbers, as a list that only JSON has. */
void fact_pair(fact *parent, const char *key, double first, double second);

/* Changes how people see a number. JSON keeps the number. */
void fact_show_as(fact *number, const char *format, ...) PRINTF_LIKE(2);

typedef struct lab_run {
    const char *kernel, *idea;
    char *skipped; /* the reason, or NULL if it ran */
    lab_verdict verdict;
    double kernel_ms, total_ms; /* NaN if not measured */
    double rate;                /* in the record's rate_unit, or NaN */
    bool has_baseline;          /* the CPU did the same work, so a speed-up makes sense */
    char *notes, *checker_json; /* the checker's warnings and profile, or NULL */
    struct lab_run *next;
    char *pictures;    /* the checker's, as HTML, or NULL */
    const char *limit; /* of an estimate: what holds the kernels back, or NULL */
} lab_run;

typedef struct lab_record {
    const char *lab;
    const char *backend; /* "gpu", "emu", or "cpu" when no kernel runs */
    const char *device;
    int variant; /* negative in a lab without variants */
    uint64_t seed;
    char summary[64]; /* the problem in a few words */
    fact problem, result;
    double cpu_ms;        /* NaN if the CPU did not compute the whole result */
    const char *baseline; /* what took cpu_ms */
    double library_ms;    /* a second baseline, or NaN */
    const char *library;  /* its name, or NULL if the lab has none */
    const char *rate_unit, *rate_key;
    lab_run *runs;
    char *picture, *caption; /* a PNG, for the report */
    size_t picture_bytes;
    char *plot; /* an SVG of the lab's own, for the report */
    struct lab_record *next;
    const char *card;  /* unless NULL, the runs' times are estimates for this card */
    bool is_unchecked; /* a run that `passed` has then only come to its end */
} lab_record;

lab_run *record_add_run(lab_record *record, const char *kernel, const char *idea);
const lab_run *record_find_run(const lab_record *record, const char *kernel);
bool record_passed(const lab_record *record);
bool record_on_gpu(const lab_record *record);

/* "kernel", "emulated" or "estimated": what kind of times the runs have. */
const char *record_time_kind(const lab_record *record);

/* Over the baseline, or NaN. Emulator times never give one. */
double record_speedup(const lab_record *record, const lab_run *run);

void record_free(lab_record *record);
void record_free_all(lab_record *first);
