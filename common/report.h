/* A record, shown four ways. */
#pragma once

#include "record.h"

void report_table(FILE *out, const lab_record *record);
void report_brief(FILE *out, const lab_record *record, bool with_header);
void report_json(FILE *out, const lab_record *record);

typedef struct {
    const char *title, *command;
    const fact *device;
    const lab_record *records; /* the first of a chain */
    bool is_sweep;
} report_page;

void report_html(FILE *out, const report_page *page);
