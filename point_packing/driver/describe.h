/* The packing's part of a result record. */
#pragma once

#include "search.h"

/* The distance beside the best known, and with `pictured` the report's picture. */
void describe_packing(const double *xy, int points, bool pictured, lab_record *record);

/* A line for each search, and with `plotted` the report's plot of their progress. */
void describe_searches(const packing_run *runs, int count, bool plotted, lab_record *record);
