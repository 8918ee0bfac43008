/* overrides.csv: what the instructor has set by hand. labgrade never changes it. */
#pragma once

#include "rubric.h"

typedef struct {
    double points; /* NaN if they are not set */
    bool is_excused;
    bool is_accepted;       /* labgrade's own grade, which the instructor has looked at */
    const char *comment;    /* or "" */
    int64_t due, submitted; /* or 0 */
} override;

/* One for each student of the class. Dies on a bad row. */
override *read_overrides(const course *class, const graded_lab *lab, const rubric *rules,
                         const lab_flags *flags);

const char *overrides_path(const char *folder);

/* Writes the titles, if there is no such file yet. */
void start_overrides(const char *folder);
