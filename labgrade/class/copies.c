/* Result files that are right for somebody else, or are the same file.
 *
 * Trying every wrong result against every task would take the square of the class. So each task
 * gets a sketch of its answer, and only the nearest are tried. A right result is its own task's
 * sketch. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../scratch.h"
#include "grading.h"
#include "key.h"
#include "outfile.h"
#include "pool.h"
#include "whole_file.h"

enum { NEAREST = 3, MOST_BLIND_TRIES = 300, USUAL_SEED = 1 };
static const double NEAR = 0.02;

static double distance(const sketch *a, const sketch *b) {
    double difference = 0, size = 0;
    for (int i = 0; i < SKETCH_VALUES; i++)
        difference += fabs(a->sums[i] - b->sums[i]), size += fabs(b->sums[i]);
    return a->is_known && b->is_known ? difference / fmax(size, 1e-300) : INFINITY;
}

static bool has_result(const submission *work) {
    return has_outcome(work->counted) && !work->counted->is_kept && !work->counted->fault &&
           !is_source(work->counted->name);
}
static bool has_right_result(const submission *work) {
    return has_result(work) && outcome_passed(&work->counted->result);
}
static bool has_wrong_result(const submission *work) {
    return has_result(work) && !outcome_passed(&work->counted->result);
}

static bool is_same_task(const lab_task *a, const lab_task *b) {
    return a->variant == b->variant && (a->seed == b->seed || !a->lab->has_seeded_result);
}

/* Equal for tasks that is_same_task takes for one. */
static const char *task_name(const lab_task *task) {
    return task->lab->has_seeded_result ? describe_task(task) : textf("variant %d", task->variant);
}

typedef struct {
    grading *run;
    lookup by_task;           /* from a task's name to its submissions */
    sketch *answers;          /* for each submission's task */
    submission **submissions; /* that the jobs are for */
    size_t count;
    uint64_t tasks; /* a hash of all of them */
} search;

/* All that decides a task's answer. */
static uint64_t hash_task(uint64_t hash, const lab_task *task) {
    return hash_text(hash_text(hash, describe_task(task)), task->result_flags);
}

static const char *note_path(const search *s, uint64_t hash) {
    return textf("%s/.outcomes/%016" PRIx64, s->run->output, hash);
}

static const char *answer_path(const search *s, const submission *work) {
    return note_path(s, hash_task(s->run->suite, &work->task));
}
static const char *finding_path(const search *s, const submission *work) {
    return note_path(s, hash_text(s->run->suite ^ s->tasks, base_name(work->counted->store)));
}

static void save_note(const char *path, const void *bytes, size_t size) {
    FILE *out = outfile_open(path);
    fwrite(bytes, 1, size, out);
    outfile_close(out);
    outfile_commit();
}

static bool load_note(const char *path, void *bytes, size_t size) {
    size_t stored = 0;
    char *text = exists(path) ? read_whole(path, &stored) : NULL;
    if (text && stored == size) memcpy(bytes, text, size);
    free(text);
    return stored == size;
}

static void sketch_answer(size_t job, void *context) {
    const search *s = context;
    const char *path = textf("%s/answer.npy", make_scratch(s->run->setup.scratch));
    compute_answer(&s->submissions[job]->task, WORDS("--output", path));
    sketch sums = sketch_file(path);
    save_note(answer_path(s, s->submissions[job]), &sums, sizeof sums);
}

typedef struct {
    int64_t variant;
    uint64_t seed; /* 0 if the file fits nothing that was tried */
} finding;

/* A pattern file has no sketch, so it is tried against task after task. */
static const submission *next_suspect(const search *s, const submission *work, bool *is_tried) {
    const submission *best = NULL;
    double least = NEAR;
    EACH_SUBMISSION(other, s->run) {
        size_t i = (size_t)(other - s->run->submissions);
        double apart = work->counted->result.sketch.is_known
                           ? distance(&work->counted->result.sketch, &s->answers[i])
                           : 0;
        if (!is_tried[i] && apart < least && !is_same_task(&other->task, &work->task))
            best = other, least = apart;
    }
    place_list alike = best ? lookup_find(&s->by_task, task_name(&best->task)) : (place_list){0};
    for (size_t i = 0; i < alike.count; i++) is_tried[alike.at[i]] = true;
    return best;
}

static void find_fit(size_t job, void *context) {
    const search *s = context;
    const submission *work = s->submissions[job], *other;
    bool *is_tried = arena_keep(host_alloc(s->run->class.count, sizeof *is_tried));
    bool is_pattern = !work->counted->result.sketch.is_known && work->task.lab->reads_patterns &&
                      work->counted->result.has_shape;
    lab_task fit = {0}, unseeded = work->task;
    for (int n = work->counted->result.sketch.is_known ? NEAREST : is_pattern * MOST_BLIND_TRIES;
         n > 0 && !fit.lab && (other = next_suspect(s, work, is_tried)); n--)
        if (result_fits(&other->task, work->counted->handed.files->path)) fit = other->task;
    unseeded.seed = USUAL_SEED;
    if (!fit.lab && !is_same_task(&unseeded, &work->task) &&
        result_fits(&unseeded, work->counted->handed.files->path))
        fit = unseeded;
    stop_if_interrupted();
    save_note(finding_path(s, work), &(finding){fit.variant, fit.seed}, sizeof(finding));
}

static void flag_fit(const search *s, submission *work, finding found) {
    const char *fit = task_name(&(lab_task){s->run->lab, (int)found.variant, found.seed, "", ""});
    student_match owners = match_places(&s->run->class, lookup_find(&s->by_task, fit));
    work->counted->hint =
        owners.count ? "The file is right for another variant or seed than yours."
                     : "The file is right for seed 1. Make it from the inputs of your own seed.";
    if (owners.count)
        work->counted->copy_note =
            textf("the result fits %s, the task of %s", fit, list_handles(&s->run->class, owners));
}

static void run_jobs(search *s, const char *label, void (*job)(size_t, void *)) {
    const char *logs = textf("%s/%s", s->run->setup.scratch, label);
    make_folders(logs);
    run_pool(&(job_pool){label, s->count, s->run->jobs, logs, job, s}, 0, 1);
    for (size_t i = 0; i < s->count; i++)
        if (job_complaint(logs, i)) {
            words_add(&s->run->notes,
                      textf("Copied results may have been missed, for this happened while %s: %s",
                            label, job_complaint(logs, i)));
            return;
        }
}

/* Of several submissions with one task, the first stands for all. */
static bool is_first_of_task(const search *s, const submission *work) {
    return &s->run->submissions[lookup_find(&s->by_task, task_name(&work->task)).at[0]] == work;
}

static void sketch_answers(search *s) {
    EACH_SUBMISSION(work, s->run) {
        sketch *answer = &s->answers[work - s->run->submissions];
        if (has_right_result(work) && work->counted->result.sketch.is_known)
            *answer = work->counted->result.sketch;
        else if (is_first_of_task(s, work) &&
                 !load_note(answer_path(s, work), answer, sizeof *answer))
            s->submissions[s->count++] = work;
    }
    run_jobs(s, "working out answers", sketch_answer);
    for (size_t i = 0; i < s->count; i++)
        load_note(answer_path(s, s->submissions[i]),
                  &s->answers[s->submissions[i] - s->run->submissions], sizeof(sketch));
}

static void find_fits(grading *run) {
    search s = {run, .answers = arena_keep(host_alloc(run->class.count, sizeof(sketch))),
                .submissions = arena_keep(host_alloc(run->class.count, sizeof(submission *)))};
    EACH_SUBMISSION(work, run) {
        s.tasks = hash_task(s.tasks, &work->task);
        lookup_add(&s.by_task, task_name(&work->task), (size_t)(work - run->submissions));
    }
    bool needs_answers = false;
    EACH_SUBMISSION(work, run) {
        needs_answers |= has_wrong_result(work) && work->counted->result.sketch.is_known &&
                         !exists(finding_path(&s, work));
    }
    if (needs_answers) sketch_answers(&s);

    finding found = {0};
    s.count = 0;
    EACH_SUBMISSION(work, run) {
        if (has_wrong_result(work) && !load_note(finding_path(&s, work), &found, sizeof found))
            s.submissions[s.count++] = work;
    }
    run_jobs(&s, "comparing wrong results", find_fit);
    EACH_SUBMISSION(work, run) {
        if (has_wrong_result(work) && load_note(finding_path(&s, work), &found, sizeof found) &&
            found.seed)
            flag_fit(&s, work, found);
    }
}

static bool is_right_result(const submission *work) {
    return work->counted && work->counted->content && !is_source(work->counted->name) &&
           outcome_passed(&work->counted->result);
}

static const char *content_key(const submission *work) {
    return textf("%" PRIx64, work->counted->content);
}

/* Where a result is made from no inputs, any student's is right for all. */
static void find_twins(grading *run) {
    lookup by_content = {0};
    EACH_SUBMISSION(work, run) {
        if (is_right_result(work))
            lookup_add(&by_content, content_key(work), (size_t)(work - run->submissions));
    }
    EACH_SUBMISSION(work, run) {
        if (!is_right_result(work)) continue;
        place_list alike = lookup_find(&by_content, content_key(work)); /* itself among them */
        const submission *first = &run->submissions[alike.at[0]];
        if (first == work && alike.count > 1) first = &run->submissions[alike.at[1]];
        work->counted->copy_note =
            alike.count < 2 ? NULL
                            : textf("the file is identical to that of %s%s", first->who->handle,
                                    alike.count > 2 ? textf(" and %zu more", alike.count - 2) : "");
    }
}

void find_copied_results(grading *run) { (run->lab->has_inputs ? find_fits : find_twins)(run); }
