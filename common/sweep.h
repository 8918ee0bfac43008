/* --sweep FROM:TO:STEP: one record a size, as CSV and a plot. Records in a sweep have a whole
 * number "size" in their problem, and all have the same runs. */
#pragma once

#include "lab.h"

typedef struct {
    uint64_t from, to, step; /* `to` is the last size that the steps reach */
} lab_sweep;

bool sweep_parse(const char *text, lab_sweep *sweep, lab_error *error);

/* From --sweep. Dies on a bad value, or on flags that make no sense in a sweep. */
lab_sweep sweep_read(const lab_session *lab);

/* Rewrites a .csv or .svg from the records so far, so that an interrupted sweep keeps them.
 * sweep_save does so for each --output. */
void sweep_write(const char *path, const lab_record *records);
void sweep_save(const lab_session *lab);

/* Names, as a notice, the size from which the last kernel, with its transfers, stays ahead. */
void sweep_name_crossover(const lab_record *records);

/* That, and a hint if the plot was not asked for. */
void sweep_finish(const lab_session *lab);

void sweep_csv_row(FILE *out, const lab_record *record, bool with_header);
void sweep_plot(FILE *out, const lab_record *records);
