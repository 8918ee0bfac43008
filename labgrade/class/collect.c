/* Which of a student's files is graded, and what becomes of the others. */
#include <string.h>

#include "grading.h"
#include "owners.h"
#include "ranking.h"

/* Handouts of several labs lie side by side in a student's folder. */
static bool is_for_another_lab(const grading *run, const char *name) {
    const char *path = textf("/%s", name);
    for (const graded_lab *lab = graded_labs; lab < graded_labs + graded_lab_count; lab++)
        if (lab != run->lab && strstr(path, textf("/%s/", lab->name))) return true;
    return false;
}

static void note_unmatched(grading *run, const entry *file, student_match namesakes) {
    for (size_t i = 0; i < namesakes.count; i++)
        run->submissions[namesakes.at[i]].why_ungraded = "a file could be theirs or a namesake's";
    const char *reason = namesakes.count ? textf("its name fits several students: %s",
                                                 list_handles(&run->class, namesakes))
                                         : "no student has that name or number";
    run->unmatched[run->unmatched_count++] = (stray){file->name, reason};
}

typedef struct {
    int rank;
    long long attachment;
} claim;

static bool is_newer(const entry *file, long long attachment, const entry *other, claim of_other) {
    if (file->is_late != other->is_late) return file->is_late;
    if (attachment && of_other.attachment && attachment != of_other.attachment)
        return attachment > of_other.attachment;
    return file->time > other->time;
}

static void offer(submission *work, claim *best, const entry *file, const ownership *owner,
                  int rank) {
    bool wins = !work->file || rank > best->rank ||
                (rank == best->rank && is_newer(file, owner->attachment, work->file, *best));
    if (work->file) words_add(&work->duplicates, wins ? work->file->name : file->name);
    if (!wins) return;
    *best = (claim){rank, owner->attachment};
    work->file = file;
    work->own_name = owner->own_name;
    work->is_late = owner->is_late;
}

void collect_submissions(grading *run, const entry_list *files, const lab_flags *flags) {
    run->submissions = arena_keep(host_alloc(run->class.count + 1, sizeof *run->submissions));
    run->unmatched = arena_keep(host_alloc(files->count + 1, sizeof(stray)));
    run->refused = arena_keep(host_alloc(files->count + 1, sizeof(stray)));
    claim *best = arena_keep(host_alloc(run->class.count + 1, sizeof *best));
    EACH_SUBMISSION(work, run) {
        work->who = &run->class.students[work - run->submissions];
        work->task = task_of(work->who, run->lab, &run->rules);
    }
    owner_search *search = begin_owner_search(&run->class, run->sheet, flags);
    for (const entry *file = files->entries; file < files->entries + files->count; file++) {
        ownership owner = find_owner(search, file->name);
        owner.is_late |= file->is_late;
        if (file->refusal) run->refused[run->refused_count++] = (stray){file->name, file->refusal};
        else if (!owner.match.who) note_unmatched(run, file, owner.match);
        if (!owner.match.who) continue;
        submission *work = &run->submissions[owner.match.who - run->class.students];
        int rank = file->path && !is_for_another_lab(run, file->name)
                       ? rank_file(run->lab, file, owner.own_name)
                       : 0;
        if (file->refusal)
            work->why_ungraded = textf("a file was refused, because %s", file->refusal);
        else if (rank) offer(work, &best[work - run->submissions], file, &owner, rank);
        else words_add(&work->others, file->name);
    }
    EACH_SUBMISSION(work, run) if (work->file) work->why_ungraded = NULL;
    report_unused_rules(search);
}
