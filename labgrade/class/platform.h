/* The grades that a learning platform holds already. labgrade replaces only those that it gave. */
#pragma once

#include "grading.h"
#include "worksheet.h"

/* Keeps the assignments' columns of a gradebook export in the course folder. */
void save_platform_grades(const char *folder, const course *roster);

typedef struct {
    const char *title;
    double most;           /* Canvas's Points Possible, or else the rubric's full points */
    struct json_t *grades; /* by handle, or NULL */
    bool is_known;         /* the last roster had it */
} platform_column;

/* The column that the rubric calls `title`, which the platform may have added a number to. */
platform_column find_platform_column(const char *folder, const char *title, double full);

/* What has passed between labgrade and the platform, for one lab. */
typedef struct {
    platform_column column;
    struct json_t *students;
} exchange;

/* `sheet` may be NULL. */
exchange begin_exchange(const grading *run, const worksheet *sheet);

/* Gives every grade, and lets one stand that the platform holds and labgrade did not give. With
 * `overwrites` those are taken for labgrade's own. */
void give_grades(grading *run, exchange *with, bool overwrites);

/* The cell for the platform's import, out of `most`. NULL leaves the platform's grade alone. */
const char *exported_grade(const grading *run, const submission *work, platform format,
                           double most);

/* Notes the run's grades as given. The file is in place after outfile_commit. */
void end_exchange(const grading *run, const exchange *with);
