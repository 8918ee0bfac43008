/* One run of labgrade grade: the class, their files, and what became of each. */
#pragma once

#include "../check/check.h"
#include "../check/verdict.h"
#include "entries.h"
#include "rubric.h"
#include "worksheet.h"

typedef enum {
    STATUS_PASSED,
    STATUS_FAILED,
    STATUS_MISSING,
    STATUS_UNGRADED,
    STATUSES
} submission_status;
extern const char *const status_names[STATUSES];

/* One student's work. */
typedef struct {
    const student *who;
    lab_task task;
    const entry *file;    /* the one that is graded, or NULL */
    const char *own_name; /* what the student called it */
    bool is_late, was_graded_before;
    word_list duplicates, others; /* names of files that lost to it, and that are no submission */
    uint64_t content;             /* a hash of the file */
    const char *store;            /* the path of its outcome */

    const char *why_ungraded; /* why it has no grade, or NULL */
    outcome result;
    const char *hint; /* for the student, or NULL */
    word_list flags;  /* for the instructor */
    double stage_points[STAGES], stage_most[STAGES];
    double points; /* NaN for an empty cell */
    submission_status status;
} submission;

/* A file that is not in any submission. */
typedef struct {
    const char *name, *reason;
} stray;

typedef struct {
    const graded_lab *lab;
    course class;
    rubric rules;
    const worksheet *sheet; /* or NULL */
    platform format;
    check_setup setup;
    bool wants_gpu; /* the card itself may be on another machine */
    int jobs;
    const char *output;
    uint64_t suite; /* a hash of the programs that judge */

    submission *submissions; /* in the order of class.students */
    stray *unmatched, *refused;
    size_t unmatched_count, refused_count;
} grading;

#define EACH_SUBMISSION(name, run)                                                                 \
    for (submission *name = (run)->submissions; name < (run)->submissions + (run)->class.count;    \
         name++)

/* A student who has left appears only with a file. */
static inline bool is_shown(const submission *work) { return !work->who->has_left || work->file; }

static inline bool has_outcome(const submission *work) {
    return deciding_stage(&work->result)->summary != NULL;
}

typedef struct {
    size_t all, with[STATUSES], late, duplicate, flagged;
} class_counts;

/* collect.c. `flags` has the --match rules. */
void collect_submissions(grading *run, const entry_list *files, const lab_flags *flags);

/* copies.c: flags results that are another's, and identical files. */
void find_copies(grading *run);

/* points.c */
void give_points(const rubric *rules, submission *work);
const char *format_points(double points);
const char *verdict_line(const submission *work);
class_counts count_submissions(const grading *run);

/* gradebook.c, pages.c and records.c. Their files are in place after outfile_commit. */
void write_gradebook(const grading *run);
void write_pages(const grading *run);
void write_records(const grading *run);
