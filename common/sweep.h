/* --sweep FROM:TO:STEP: one record a size, as CSV and a plot. */
#pragma once

#include "lab.h"

typedef struct {
    uint64_t from, to, step; /* `to` is the last size that the steps reach */
} lab_sweep;

/* Dies on a bad value, or on flags that make no sense in a sweep. */
lab_sweep sweep_read(const lab_session *lab);

/* Rewrites the files of --output from the records so far, so an interrupted sweep keeps them. */
void sweep_save(const lab_session *lab);

/* Records in a sweep have a whole number "size" in their problem, and all have the same runs. */
void sweep_csv_row(FILE *out, const lab_record *record, bool with_header);
void sweep_plot(FILE *out, const lab_record *records);
