/* One lab's grades: the class, what each student handed in, and what became of it.
 *
 *     files -> collect.c -> attempts -> store.c -> outcomes -> points.c -> grades -> review.c
 *
 * records.c keeps all that in results.json, and recall.c reads it back in the next run. */
#pragma once

#include "../check/check.h"
#include "entries.h"
#include "overrides.h"

typedef enum {
    STATUS_PASSED,
    STATUS_FAILED,
    STATUS_MISSING,
    STATUS_UNGRADED,
    STATUS_GRADED, /* by a person, where labgrade had no grade */
    STATUS_EXCUSED,
    STATUSES
} submission_status;
extern const char *const status_names[STATUSES + 1];

/* What is said of an attempt's time: by the platform, or with --late. */
typedef enum { UNMARKED, MARKED_ON_TIME, MARKED_LATE, DECLARED_LATE } time_mark;
extern const char *const time_mark_names[];

typedef struct {
    handed_file *files;
    size_t count;
} file_list;

typedef struct {
    bool is_late;
    int64_t due;       /* the student's own, or 0 */
    int64_t submitted; /* or 0 */
    double penalty;    /* percent */
    const char *words; /* for the student, or NULL if there is nothing to say */
    const char *doubt; /* for the instructor, or NULL */
    bool is_unknown;   /* there is a due time, and nothing to hold against it */
} lateness;

/* A source or a result that could be the graded one, with the files that go with it. */
typedef struct {
    const char *name; /* as in the archive */
    uint64_t content; /* a hash of that file, or 0 if an older labgrade graded it */
    const char *id;   /* a hash of all its files and their names */
    file_list handed; /* itself first. Of an earlier run's, the kept copies of the sources */
    bool has_solve;

    bool is_from_platform; /* its name is Canvas's or Moodle's */
    size_t batch;          /* rises with the folder or the archive that it was given in */
    long long attachment;  /* Canvas numbers them in order */
    int64_t file_time, submitted;
    time_mark mark;

    bool is_kept;            /* from an earlier run, and not given now */
    bool passed_before;      /* in an earlier run */
    const char *store;       /* the path of its outcome */
    const char *fault;       /* why this run could not grade it, or NULL */
    struct json_t *outdated; /* its stored keys, if they are for another task or other limits */
    outcome result;
    const char *hint, *copy_note; /* of a result that is another's: for the student, and the flag */

    double stage_points[STAGES], stage_most[STAGES];
    const char *stage_reasons[STAGES];
    double earned, points; /* before and after the penalty; NaN if they are not known */
    lateness late;
} attempt;

typedef struct {
    const char *name; /* as in the archive */
    const char *copy; /* its path from the feedback folder */
    const char *path; /* of its bytes, or NULL if an earlier run has copied them */
} report;

/* Something that a person should look at. */
typedef struct {
    const char *text;
    double doubt;     /* as in outcome.h */
    const char *page; /* that shows it, or NULL */
    bool is_flag;     /* it is about the work itself, and not about its files or its grade */
} concern;

/* One student's work. */
typedef struct {
    const student *who;
    lab_task task;
    attempt *attempts; /* after order_attempts, the one that is last comes first */
    size_t attempt_count;
    report *reports;
    size_t report_count;
    word_list duplicates, others; /* names of files that were passed over, and that are no work */
    word_list unused;             /* of files that came apart from the work, and changed nothing */
    bool was_graded_before, is_recalled; /* an earlier run had a file; it had this student */

    override by_hand;
    const char *hand_text, *hand_attempt; /* what was set, and which attempt counted just then */
    const char *on_platform; /* a grade there that labgrade did not give, as written; or NULL */
    double platform_points;  /* the same in the rubric's points, or NaN */

    attempt *counted; /* or NULL */
    submission_status status;
    double points;       /* NaN if there is no grade */
    bool is_pending;     /* there is none yet, but there should be one */
    const char *summary; /* why, in a line or some */
    concern *concerns;
    size_t concern_count;
    bool is_settled; /* the instructor has looked at them */
} submission;

/* A file that is in no submission. */
typedef struct {
    const char *name, *reason;
    bool is_refused;  /* and not unmatched */
    word_list owners; /* the handles of those whose it could be; none for anybody's */
    const char *origin, *fingerprint;
} stray;

typedef struct {
    const graded_lab *lab;
    course class;
    rubric rules;
    const char *output;
    submission *submissions; /* in the order of class.students */
    stray *strays;
    size_t stray_count;
    struct json_t *matches; /* from a file's fingerprint to the handle that it was given to */
    bool only_recalls;      /* no files are looked at, so nobody is found to be missing */
    word_list notes;        /* for the instructor, about the whole class */

    /* The rest is for running submissions. */
    check_setup setup;
    bool wants_gpu; /* the card itself may be on another machine */
    int jobs;
    uint64_t suite; /* a hash of the programs that judge */
} grading;

#define EACH_SUBMISSION(name, run)                                                                 \
    for (submission *name = (run)->submissions; name < (run)->submissions + (run)->class.count;    \
         name++)
#define EACH_ATTEMPT(name, work)                                                                   \
    for (attempt *name = (work)->attempts;                                                         \
         name && name < (work)->attempts + (work)->attempt_count; name++)
#define EACH_STRAY(name, run)                                                                      \
    for (const stray *name = (run)->strays; name && name < (run)->strays + (run)->stray_count;     \
         name++)

/* A student who has left appears only with a file or a grade set by hand. */
static inline bool is_shown(const submission *work) {
    return !work->who->has_left || work->attempt_count || work->status == STATUS_GRADED;
}

static inline bool has_outcome(const attempt *tried) {
    return tried && deciding_stage(&tried->result)->summary != NULL;
}

static inline bool is_set_by_hand(const submission *work) {
    return work->by_hand.points >= 0 || work->by_hand.is_excused;
}

static inline bool needs_review(const submission *work) {
    return is_shown(work) && work->concern_count && !work->is_settled;
}

/* grading.c. A lab's grades with no file yet. `output` may be NULL for the usual folder. */
grading begin_grading(const course *class, const graded_lab *lab, const char *output,
                      const lab_flags *flags);
const char *results_path(const grading *run);
void add_attempt(submission *work, const attempt *one);
void add_report(submission *work, report one);
void add_file_to(file_list *list, handed_file file);
void add_stray(grading *run, stray file);
void add_concern(submission *work, concern doubt);
bool could_own(const submission *work, const stray *file);

/* The names of the files that could have been graded in the place of the one that counts. */
word_list passed_over(const submission *work);

typedef struct {
    size_t all, with[STATUSES], late, duplicate, flagged, kept, on_gpu, on_emulator, to_review,
        unmatched, refused;
} class_counts;
class_counts count_submissions(const grading *run);

/* points.c: chooses the attempt that counts, and gives the grade. */
void order_attempts(submission *work);
void give_grade(const grading *run, submission *work);
const char *format_points(double points);

/* "72 of 100 points, set by hand." */
const char *describe_grade(const grading *run, const submission *work);
const char *first_line(const char *text);

/* deadline.c */
int64_t due_time(const rubric *rules, const override *by_hand);
lateness judge_lateness(const rubric *rules, const override *by_hand, int64_t submitted,
                        time_mark mark);

/* copies.c and similarity.c flag results and sources that are another's. */
void find_copied_results(grading *run);
void find_copied_sources(grading *run);

/* review.c: all else that needs a person. Each student's concerns end up most doubtful first. */
void find_concerns(grading *run);

/* Their files are in place after outfile_commit. */
void write_feedback(const grading *run);
void write_overview(const grading *run);
void write_review(const grading *run);
void write_records(const grading *run);
