/* The words and cells that the terminal and the page have in common. */
#pragma once

#include "record.h"
#include "text.h"

enum {
    COLUMN_KERNEL,
    COLUMN_CHECK,
    COLUMN_ERROR,
    COLUMN_TOLERANCE,
    COLUMN_KERNEL_MS,
    COLUMN_TOTAL_MS,
    COLUMN_RATE,
    COLUMN_SPEEDUP,
    COLUMN_LIMIT,
    COLUMNS
};

/* Empty for a column that no run of this record fills. */
short_text column_title(const lab_record *record, int column);
short_text column_cell(const lab_record *record, const lab_run *run, int column);

/* "variant 7, seed 1" */
short_text record_heading(const lab_record *record);

/* "PASSED", "FAILED" or "NOT CHECKED" */
const char *record_verdict(const lab_record *record);

/* What the times mean, or NULL if there are none. The caller frees it. */
char *record_footnote(const lab_record *record);
