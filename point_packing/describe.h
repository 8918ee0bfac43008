/* The packing's part of a result record. This is the only place that knows the best-known values.
 */
#pragma once

#include "search.h"

/* The distance beside the best known, and with `pictured` the report's picture. */
void describe_packing(const double *xy, int points, bool pictured, lab_record *record);

/* A line for each search, and with `plotted` the report's plot of their progress. */
void describe_searches(const packing_run *runs, int count, bool plotted, lab_record *record);

/* `target` may be NaN, for 90% of the best known. */
lab_verdict judge_packing(const lab_array *xy, double target, lab_record *record);
