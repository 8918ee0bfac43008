/* Reading results.json back, so that a grade does not depend on its files being given again. */
#include <stdlib.h>
#include <string.h>

#include "attempts.h"
#include "collect.h"
#include "store.h"

static const char *text_or(const json_t *object, const char *key, const char *otherwise) {
    return text_of(object, key) ? text_of(object, key) : otherwise;
}

static bool differs(const json_t *stored, const char *key, const char *now) {
    return strcmp(text_or(stored, key, now), now) != 0;
}

/* What has changed since the attempt was graded, or NULL. New limits take no pass away. */
static const char *what_changed(const grading *run, const submission *work, const attempt *kept,
                                const json_t *stored, const json_t *stored_outcome) {
    const json_t *variant = json_object_get(stored_outcome, "variant"),
                 *seed = json_object_get(stored_outcome, "seed");
    if ((json_is_integer(variant) && json_integer_value(variant) != work->task.variant) ||
        (json_is_integer(seed) && (uint64_t)json_integer_value(seed) != work->task.seed))
        return "its variant or its seed has";
    if (differs(stored, "task_flags", flags_for(work, kept))) return "the rubric's flags have";
    bool has_new_limits = differs(stored, "limits", limits_for(run, kept));
    return has_new_limits && !outcome_passed(&kept->result) ? "the rubric's limits have" : NULL;
}

/* The outcome stays in the record, and counts again if the change is undone. */
static void set_aside(attempt *kept, const char *change, const json_t *stored,
                      json_t *stored_outcome) {
    kept->outdated =
        kept_json(pack_json("{sO sn ss* ss* ss* ss*}", "outcome", stored_outcome, "fault", "hint",
                            kept->hint, "copy_note", kept->copy_note, "task_flags",
                            text_of(stored, "task_flags"), "limits", text_of(stored, "limits")));
    kept->passed_before |= outcome_passed(&kept->result);
    kept->result = (outcome){0};
    kept->hint = kept->copy_note = NULL;
    kept->fault = textf("%s changed since it was graded, so the file must be given again", change);
}

static void recall_attempt(const grading *run, submission *work, const json_t *stored,
                           json_t *stored_outcome) {
    attempt kept = {text_or(stored, "file", ""),
                    strtoull(text_or(stored, "content", "0"), NULL, 16),
                    text_or(stored, "id", ""),
                    .has_solve = is_true(stored, "has_solve"),
                    .attachment = json_integer_value(json_object_get(stored, "attachment")),
                    .submitted = json_integer_value(json_object_get(stored, "submitted")),
                    .mark = choice_of(stored, "mark", time_mark_names),
                    .is_kept = true,
                    .passed_before = is_true(stored, "passed_before"),
                    .fault = text_of(stored, "fault"),
                    .result = read_outcome(stored_outcome),
                    .hint = text_of(stored, "hint"),
                    .copy_note = text_of(stored, "copy_note")};
    const json_t *sources = json_object_get(stored, "sources");
    for (size_t i = 0; i < json_array_size(sources); i++) {
        const json_t *source = json_array_get(sources, i);
        const char *path = kept_source_path(run, base_name(text_or(source, "copy", "none")));
        if (exists(path))
            add_file_to(&kept.handed, (handed_file){path, text_or(source, "name", "")});
    }
    const char *change =
        has_outcome(&kept) ? what_changed(run, work, &kept, stored, stored_outcome) : NULL;
    if (change) set_aside(&kept, change, stored, stored_outcome);
    if (!kept.fault && !has_outcome(&kept)) kept.fault = "its grading was cut short";
    add_attempt(work, &kept);
}

/* The first release kept one attempt, in the student's own keys. */
static void recall_first_format(const grading *run, submission *work, const json_t *stored) {
    if (!text_of(stored, "file")) return;
    recall_attempt(run, work, stored, json_object_get(stored, "outcome"));
    attempt *kept = work->attempts;
    word_list flags = words_of(stored, "flags");
    kept->id = "";
    kept->mark = is_true(stored, "late") ? MARKED_LATE : UNMARKED;
    kept->copy_note = flags.count ? flags.words[0] : NULL;
    free(flags.words);
}

static void recall_student(const grading *run, submission *work, const json_t *stored) {
    const json_t *attempts = json_object_get(stored, "attempts"),
                 *reports = json_object_get(stored, "reports"),
                 *seen = json_object_get(stored, "override");
    if (!attempts) recall_first_format(run, work, stored);
    for (size_t i = 0; i < json_array_size(attempts); i++) {
        const json_t *one = json_array_get(attempts, i);
        recall_attempt(run, work, one,
                       json_object_get(is_true(one, "counts") && !json_object_get(one, "outcome")
                                           ? stored
                                           : one,
                                       "outcome"));
    }
    for (size_t i = 0; i < json_array_size(reports); i++)
        add_report(work, (report){text_or(json_array_get(reports, i), "file", ""),
                                  text_or(json_array_get(reports, i), "copy", ""), NULL});
    word_list names = words_of(stored, "duplicates");
    for (size_t i = 0; i < names.count; i++) {
        bool is_attempt = false;
        EACH_ATTEMPT(kept, work) is_attempt |= strcmp(kept->name, names.words[i]) == 0;
        if (!is_attempt) words_add(&work->duplicates, names.words[i]);
    }
    free(names.words);
    work->others = words_of(stored, "other_files");
    work->unused = words_of(stored, "unused_files");
    work->hand_text = text_of(seen, "row"), work->hand_attempt = text_of(seen, "attempt");
}

static void recall_strays(grading *run, const json_t *list, bool is_refused) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *file = json_array_get(list, i);
        add_stray(run, (stray){text_or(file, "file", ""), text_or(file, "reason", ""), is_refused,
                               words_of(file, "students"), text_of(file, "origin"),
                               text_or(file, "fingerprint", "")});
    }
}

/* Files, matches and the platform's grades are all kept by handle. */
static void refuse_a_new_handle(const grading *run, const json_t *stored) {
    const char *handle = text_or(stored, "handle", "");
    EACH_SUBMISSION(work, run) {
        if (work->is_recalled ||
            ((json_int_t)work->task.seed != json_integer_value(json_object_get(stored, "seed")) &&
             strcmp(work->who->field[FIELD_NAME], text_or(stored, "name", "")) != 0))
            continue;
        die(EXIT_BAD_INPUT,
            "%s has the grade of %s, whom course.json now calls %s.\nPut the old handle back. Or "
            "run labgrade assign on a new export, and grade all the files again with --forget.",
            results_path(run), handle, work->who->handle);
    }
    if (text_of(stored, "file"))
        notice("%s is no longer in course.json, so their work on %s is left out.", handle,
               run->lab->name);
}

void recall_grading(grading *run) {
    EACH_SUBMISSION(work, run) work->was_graded_before = was_ever_graded(run, work->who);
    const char *path = results_path(run);
    const json_t *root = read_json(path), *students = json_object_get(root, "students");
    if (!root) return;
    if (!json_is_array(students) || number_of(root, "schema") != 1)
        die(EXIT_BAD_INPUT, "%s is damaged, or is from a later labgrade.", path);
    if (strcmp(text_or(root, "lab", ""), run->lab->name) != 0)
        die(EXIT_BAD_INPUT, "%s holds the grades of %s. Use another --output.", path,
            text_or(root, "lab", "another lab"));
    for (size_t i = 0; i < json_array_size(students); i++) {
        const json_t *stored = json_array_get(students, i);
        const student *who = match_handle(&run->class, text_or(stored, "handle", ""));
        submission *work = who ? &run->submissions[who - run->class.students] : NULL;
        if (!work || work->is_recalled) continue;
        work->is_recalled = true;
        recall_student(run, work, stored);
    }
    for (size_t i = 0; i < json_array_size(students); i++)
        if (!match_handle(&run->class, text_or(json_array_get(students, i), "handle", "")))
            refuse_a_new_handle(run, json_array_get(students, i));
    recall_strays(run, json_object_get(root, "unmatched"), false);
    recall_strays(run, json_object_get(root, "refused"), true);
    json_object_update(run->matches, json_object_get(root, "matches"));
}
