/* The grades for other programs, and for the next run: results.json and junit.xml. */
#include <inttypes.h>
#include <string.h>

#include "attempts.h"
#include "outfile.h"
#include "page.h"
#include "store.h"

static const char *or_null(const char *text) { return *text ? text : NULL; }

static json_t *outcome_or_null(const grading *run, const submission *work, const attempt *tried) {
    return has_outcome(tried)
               ? outcome_json(&work->task, &tried->result, rubric_weights(&run->rules))
               : json_null();
}

static json_t *attempt_json(const grading *run, const submission *work, const attempt *tried) {
    json_t *sources = pack_json("[]");
    for (size_t i = 0; i < tried->handed.count; i++) {
        const handed_file *file = &tried->handed.files[i];
        if (strcmp(file->path, kept_source_path(run, base_name(file->path))) == 0)
            append_json(sources,
                        pack_json("{ss ss}", "name", file->name, "copy", base_name(file->path)));
    }
    bool counts = tried == work->counted;
    json_t *all = pack_json(
        "{ss ss ss sb so sI sI ss sb sb ss* ss* ss* ss ss so so*}", "file", tried->name, "content",
        textf("%016" PRIx64, tried->content), "id", tried->id, "counts", counts, "points",
        points_json(tried->points), "attachment", (json_int_t)tried->attachment, "submitted",
        (json_int_t)tried->submitted, "mark", time_mark_names[tried->mark], "has_solve",
        tried->has_solve, "passed_before", tried->passed_before, "fault", tried->fault, "hint",
        tried->hint, "copy_note", tried->copy_note, "task_flags", flags_for(work, tried), "limits",
        limits_for(run, tried), "sources", sources, "outcome",
        counts ? NULL : outcome_or_null(run, work, tried));
    if (tried->outdated && json_object_update(all, tried->outdated) != 0)
        die(EXIT_CANNOT, "out of memory.");
    return all;
}

static json_t *grade_json(const grading *run, const submission *work) {
    const attempt *counted = work->counted;
    const char *zone = run->rules.due.zone;
    lateness late =
        counted ? counted->late : (lateness){.due = due_time(&run->rules, &work->by_hand)};
    return pack_json("{ss so sb ss ss? so so sb so ss? ss? ss}", "status",
                     status_names[work->status], "points", points_json(work->points), "pending",
                     work->is_pending, "set_by",
                     is_set_by_hand(work) ? "hand"
                     : work->on_platform  ? "platform"
                                          : "rubric",
                     "comment", or_null(work->by_hand.comment), "rubric_points",
                     counted ? points_json(counted->points) : json_null(), "points_before_penalty",
                     counted ? points_json(counted->earned) : json_null(), "late", late.is_late,
                     "penalty", points_json(late.penalty), "submitted",
                     late.submitted ? format_moment(late.submitted, zone) : NULL, "due",
                     late.due ? format_moment(late.due, zone) : NULL, "summary", work->summary);
}

static json_t *files_json(const grading *run, const submission *work) {
    json_t *flags = pack_json("[]"), *review = pack_json("[]"), *reports = pack_json("[]"),
           *attempts = pack_json("[]");
    for (size_t i = 0; i < work->concern_count; i++) {
        const concern *one = &work->concerns[i];
        if (one->is_flag) append_json(flags, json_string(one->text));
        if (needs_review(work))
            append_json(review, pack_json("{ss so ss?}", "text", one->text, "doubt",
                                          points_json(one->doubt), "page", one->page));
    }
    for (size_t i = 0; i < work->report_count; i++)
        append_json(reports, pack_json("{ss ss}", "file", work->reports[i].name, "copy",
                                       work->reports[i].copy));
    EACH_ATTEMPT(tried, work) append_json(attempts, attempt_json(run, work, tried));
    word_list duplicates = passed_over(work);
    return pack_json("{ss? so so so so so so so so so*}", "file",
                     work->counted ? work->counted->name : NULL, "duplicates",
                     words_json(&duplicates), "other_files", words_json(&work->others),
                     "unused_files", words_json(&work->unused), "reports", reports, "flags", flags,
                     "review", review, "outcome", outcome_or_null(run, work, work->counted),
                     "attempts", attempts, "override",
                     work->hand_text ? pack_json("{ss ss}", "row", work->hand_text, "attempt",
                                                 work->hand_attempt)
                                     : NULL);
}

static json_t *submission_json(const grading *run, const submission *work) {
    const student *who = work->who;
    json_t *all =
        pack_json("{ss ss ss? ss? so? sI sb}", "handle", who->handle, "name",
                  who->field[FIELD_NAME], "id", or_null(who->field[FIELD_ID]), "email",
                  or_null(who->field[FIELD_EMAIL]), "variant", variant_json(work->task.variant),
                  "seed", (json_int_t)work->task.seed, "left", who->has_left);
    if (json_object_update_new(all, grade_json(run, work)) != 0 ||
        json_object_update_new(all, files_json(run, work)) != 0)
        die(EXIT_CANNOT, "out of memory.");
    return all;
}

static json_t *strays_json(const grading *run, bool is_refused) {
    json_t *list = pack_json("[]");
    EACH_STRAY(file, run) {
        if (file->is_refused == is_refused)
            append_json(list, pack_json("{ss ss so ss* ss}", "file", file->name, "reason",
                                        file->reason, "students", words_json(&file->owners),
                                        "origin", file->origin, "fingerprint", file->fingerprint));
    }
    return list;
}

static json_t *results_json(const grading *run) {
    json_t *students = pack_json("[]");
    EACH_SUBMISSION(work, run)
    if (is_shown(work)) append_json(students, submission_json(run, work));
    return pack_json("{si ss ss so so so so so sO}", "schema", 1, "lab", run->lab->name, "backend",
                     count_submissions(run).on_gpu || run->wants_gpu ? "gpu" : "emu", "full_points",
                     points_json(full_points(&run->rules)), "students", students, "unmatched",
                     strays_json(run, false), "refused", strays_json(run, true), "notes",
                     words_json(&run->notes), "matches", run->matches);
}

/* `tag`, `detail` and `output` may be NULL. */
static void put_case(FILE *out, const char *lab, const char *name, const char *tag,
                     const char *message, const char *detail, const char *output) {
    put_markup(out, "  <testcase classname=\"%s\" name=\"%s\">", lab, name);
    if (tag) put_markup(out, "<%s message=\"%s\">%s</%s>", tag, message, detail ? detail : "", tag);
    if (output) put_markup(out, "<system-out>%s</system-out>", output);
    fputs("</testcase>\n", out);
}

static void put_junit(FILE *out, const grading *run) {
    static const char *const tags[STATUSES] = {NULL,    "failure", "skipped",
                                               "error", NULL,      "skipped"};
    class_counts counts = count_submissions(run);
    fprintf(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "<testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" skipped=\"%zu\" errors=\"%zu\">\n",
        run->lab->name, counts.all + counts.unmatched, counts.with[STATUS_FAILED],
        counts.with[STATUS_MISSING] + counts.with[STATUS_EXCUSED],
        counts.with[STATUS_UNGRADED] + counts.unmatched);
    EACH_SUBMISSION(work, run) {
        if (!is_shown(work)) continue;
        const char *output = textf("%s %s", describe_grade(run, work), work->by_hand.comment);
        put_case(out, run->lab->name,
                 textf("%s (%s)", work->who->field[FIELD_NAME], work->who->handle),
                 tags[work->status], work->summary,
                 work->counted ? deciding_stage(&work->counted->result)->detail : NULL,
                 trimmed(output, strlen(output)));
    }
    EACH_STRAY(file, run) {
        if (!file->is_refused)
            put_case(out, run->lab->name, file->name, "error", file->reason, NULL, NULL);
    }
    fputs("</testsuite>\n</testsuites>\n", out);
}

void write_records(const grading *run) {
    write_json(results_path(run), results_json(run));
    FILE *out = outfile_open(textf("%s/junit.xml", run->output));
    put_junit(out, run);
    outfile_close(out);
}
