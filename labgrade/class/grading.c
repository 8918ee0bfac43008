#include "grading.h"

#include <math.h>
#include <string.h>

#include "json.h"

const char *const status_names[] = {"passed", "failed",  "missing", "ungraded",
                                    "graded", "excused", NULL};
const char *const time_mark_names[] = {"none", "on time", "late", "declared late", NULL};

grading begin_grading(const course *class, const graded_lab *lab, const char *output,
                      const lab_flags *flags) {
    grading run = {lab,
                   *class,
                   read_rubric(class->folder, lab),
                   output ? output : textf("%s/grades/%s", class->folder, lab->name),
                   .submissions = arena_keep(host_alloc(class->count + 1, sizeof(submission))),
                   .matches = kept_json(pack_json("{}"))};
    const override *by_hand = read_overrides(class, lab, &run.rules, flags);
    for (size_t i = 0; i < class->count; i++)
        run.submissions[i] =
            (submission){&class->students[i], task_of(&class->students[i], lab, &run.rules),
                         .by_hand = by_hand[i], .platform_points = NAN};
    return run;
}

const char *results_path(const grading *run) { return textf("%s/results.json", run->output); }

void add_attempt(submission *work, const attempt *one) {
    work->attempts = array_grow(work->attempts, work->attempt_count, sizeof *one);
    work->attempts[work->attempt_count++] = *one;
}

void add_report(submission *work, report one) {
    work->reports = array_grow(work->reports, work->report_count, sizeof one);
    work->reports[work->report_count++] = one;
}

void add_file_to(file_list *list, handed_file file) {
    list->files = array_grow(list->files, list->count, sizeof file);
    list->files[list->count++] = file;
}

void add_stray(grading *run, stray file) {
    run->strays = array_grow(run->strays, run->stray_count, sizeof file);
    run->strays[run->stray_count++] = file;
}

void add_concern(submission *work, concern doubt) {
    work->concerns = array_grow(work->concerns, work->concern_count, sizeof doubt);
    size_t place = work->concern_count++;
    for (; place > 0 && work->concerns[place - 1].doubt < doubt.doubt; place--)
        work->concerns[place] = work->concerns[place - 1];
    work->concerns[place] = doubt;
}

bool could_own(const submission *work, const stray *file) {
    for (size_t i = 0; i < file->owners.count; i++)
        if (strcmp(file->owners.words[i], work->who->handle) == 0) return true;
    return false;
}

class_counts count_submissions(const grading *run) {
    class_counts counts = {0};
    EACH_SUBMISSION(work, run) {
        if (!is_shown(work)) continue;
        bool is_flagged = false;
        for (size_t i = 0; i < work->concern_count; i++) is_flagged |= work->concerns[i].is_flag;
        counts.all++;
        counts.with[work->status]++;
        counts.late += work->counted && work->counted->late.is_late;
        counts.kept += work->counted && work->counted->is_kept;
        if (work->counted && work->counted->result.is_source)
            work->counted->result.was_on_gpu ? counts.on_gpu++ : counts.on_emulator++;
        counts.duplicate += passed_over(work).count > 0;
        counts.flagged += is_flagged;
        counts.to_review += needs_review(work);
    }
    EACH_STRAY(file, run) file->is_refused ? counts.refused++ : counts.unmatched++;
    return counts;
}

word_list passed_over(const submission *work) {
    word_list names = {0};
    words_add_all(&names, work->duplicates.words);
    EACH_ATTEMPT(other, work) if (other != work->counted) words_add(&names, other->name);
    arena_keep(names.words);
    return names;
}
