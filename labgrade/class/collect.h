/* From the files that are given now, and what earlier runs have kept, to each student's attempts.
 */
#pragma once

#include "grading.h"
#include "worksheet.h"

/* Reads the lab's results.json, if there is one, into a run that has just begun. */
void recall_grading(grading *run);

/* `sheet` may be NULL. `flags` has the --match rules. */
void collect_submissions(grading *run, entry_list *files, const worksheet *sheet,
                         const lab_flags *flags);

/* From the worksheet, which may be NULL, and from --times. */
void date_attempts(grading *run, const worksheet *sheet, const lab_flags *flags);
