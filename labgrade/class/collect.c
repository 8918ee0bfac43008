#include "collect.h"

#include <stdlib.h>
#include <string.h>

#include "owners.h"
#include "store.h"

typedef struct {
    grading *run;
    const entry_list *files;
    owner_search *search;
    ownership *owners;        /* for each file */
    lookup by_name, by_print; /* the files that are given now */
    lookup origins;
} collection;

/* Whether a file that an earlier run gave this student has turned out not to be theirs. */
static bool has_changed_hands(const collection *c, const submission *work, const attempt *kept) {
    place_list now = kept->content
                         ? lookup_find(&c->by_print, fingerprint(kept->name, kept->content))
                         : lookup_find(&c->by_name, kept->name);
    if (!now.count) return is_dismissed(c->search, kept->name, true);
    const ownership *owner = &c->owners[now.at[0]];
    return owner->is_nobody_s ||
           ((owner->match.who || owner->is_told) && owner->match.who != work->who);
}

static void drop_given_names(const collection *c, word_list *names) {
    size_t count = 0;
    for (size_t i = 0; i < names->count; i++)
        if (!lookup_find(&c->by_name, names->words[i]).count &&
            !is_dismissed(c->search, names->words[i], true))
            names->words[count++] = names->words[i];
    if (names->words) names->words[names->count = count] = NULL;
}

/* What is given again is sorted anew. The rest of what was kept stays. */
static void renew_submission(const collection *c, submission *work) {
    size_t count = 0;
    EACH_ATTEMPT(kept, work) if (!has_changed_hands(c, work, kept)) work->attempts[count++] = *kept;
    if (work->attempt_count && !count) forget_outcomes(c->run, work);
    work->attempt_count = count;
    count = 0;
    for (size_t i = 0; i < work->report_count; i++)
        if (!lookup_find(&c->by_name, work->reports[i].name).count &&
            !is_dismissed(c->search, work->reports[i].name, true))
            work->reports[count++] = work->reports[i];
    work->report_count = count;
    drop_given_names(c, &work->duplicates);
    drop_given_names(c, &work->others);
    drop_given_names(c, &work->unused);
}

/* A stray file is remembered until it, or the place where it was, is given again. */
static void renew_strays(const collection *c) {
    grading *run = c->run;
    size_t count = 0;
    EACH_STRAY(kept, run) {
        bool is_given = kept->origin ? lookup_find(&c->origins, kept->origin).count ||
                                           lookup_find(&c->by_print, kept->fingerprint).count
                                     : lookup_find(&c->by_name, kept->name).count > 0;
        if (is_given || is_dismissed(c->search, kept->name, false)) continue;
        run->strays[count] = *kept;
        match_kept_stray(c->search, &run->strays[count++]);
    }
    run->stray_count = count;
}

static void note_stray(grading *run, const entry *file, student_match owners) {
    stray made = {file->name, file->refusal, file->refusal != NULL, .origin = file->origin,
                  .fingerprint = fingerprint(file->name, file->content)};
    for (size_t i = 0; i < owners.count; i++)
        words_add(&made.owners, run->class.students[owners.at[i]].handle);
    const char *handles = list_handles(&run->class, owners);
    if (!made.reason)
        made.reason =
            owners.count > 1 ? textf("its name fits several students: %s", handles)
            : owners.count
                ? textf("it could be from %s, or from a namesake who is not on the roster", handles)
                : "no student has that name or number";
    add_stray(run, made);
}

void collect_submissions(grading *run, entry_list *files, const worksheet *sheet,
                         const lab_flags *flags) {
    collection c = {run, files, begin_owner_search(run, files, sheet, flags),
                    .owners = host_alloc(files->count + 1, sizeof(ownership))};
    name_by_holders(c.search, files);
    for (size_t i = 0; i < files->count; i++) {
        const entry *file = &files->entries[i];
        c.owners[i] = find_owner(c.search, file);
        lookup_add(&c.by_name, file->name, i);
        lookup_add(&c.by_print, fingerprint(file->name, file->content), i);
        lookup_add(&c.origins, file->origin, i);
    }
    EACH_SUBMISSION(work, run) renew_submission(&c, work);
    renew_strays(&c);

    owned_files *owned = host_alloc(run->class.count + 1, sizeof *owned);
    for (size_t i = 0; i < files->count; i++) {
        const ownership *owner = &c.owners[i];
        const entry *file = &files->entries[i];
        if (owner->is_nobody_s) continue;
        if (file->refusal || !owner->match.who) note_stray(run, file, owner->match);
        else add_owned_file(&owned[owner->match.at[0]], owner->own);
    }
    EACH_SUBMISSION(work, run) take_files(run, work, owned[work - run->submissions]);
    report_unused_rules(c.search);
    free(owned);
    free(c.owners);
}
