/* The grades for other programs: results.json and junit.xml. */
#include "json.h"
#include "outfile.h"
#include "store.h"

static const char *field_or_null(const student *who, field which) {
    return *who->field[which] ? who->field[which] : NULL;
}

static json_t *submission_json(const submission *work) {
    const student *who = work->who;
    return pack_json("{ss ss ss? ss? so? sI ss so sb sb ss ss? so so so so?}", "handle",
                     who->handle, "name", who->field[FIELD_NAME], "id",
                     field_or_null(who, FIELD_ID), "email", field_or_null(who, FIELD_EMAIL),
                     "variant", variant_json(work->task.variant), "seed",
                     (json_int_t)work->task.seed, "status", status_names[work->status], "points",
                     points_json(work->points), "late", work->is_late, "left", who->has_left,
                     "summary", verdict_line(work), "file", work->file ? work->file->name : NULL,
                     "duplicates", words_json(&work->duplicates), "other_files",
                     words_json(&work->others), "flags", words_json(&work->flags), "outcome",
                     has_outcome(work) ? outcome_json(&work->task, &work->result) : NULL);
}

static json_t *strays_json(const stray *files, size_t count) {
    json_t *list = pack_json("[]");
    for (size_t i = 0; i < count; i++)
        append_json(list, pack_json("{ss ss}", "file", files[i].name, "reason", files[i].reason));
    return list;
}

static json_t *results_json(const grading *run) {
    json_t *students = pack_json("[]");
    EACH_SUBMISSION(work, run) if (is_shown(work)) append_json(students, submission_json(work));
    return pack_json("{si ss ss so so so so}", "schema", 1, "lab", run->lab->name, "backend",
                     run->wants_gpu ? "gpu" : "emu", "full_points",
                     points_json(full_points(&run->rules)), "students", students, "unmatched",
                     strays_json(run->unmatched, run->unmatched_count), "refused",
                     strays_json(run->refused, run->refused_count));
}

static void put_case(FILE *out, const char *lab, const char *name, const char *tag,
                     const char *message, const char *detail) {
    fprintf(out, "  <testcase classname=\"%s\" name=\"", lab);
    put_html(out, name);
    if (!tag) {
        fputs("\"/>\n", out);
        return;
    }
    fprintf(out, "\"><%s message=\"", tag);
    put_html(out, message);
    fputs("\">", out);
    put_html(out, detail ? detail : "");
    fprintf(out, "</%s></testcase>\n", tag);
}

static void put_junit(FILE *out, const grading *run) {
    static const char *const tags[STATUSES] = {NULL, "failure", "skipped", "error"};
    class_counts counts = count_submissions(run);
    fprintf(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "<testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" skipped=\"%zu\" errors=\"%zu\">\n",
        run->lab->name, counts.all + run->unmatched_count, counts.with[STATUS_FAILED],
        counts.with[STATUS_MISSING], counts.with[STATUS_UNGRADED] + run->unmatched_count);
    EACH_SUBMISSION(work, run)
    if (is_shown(work))
        put_case(out, run->lab->name,
                 textf("%s (%s)", work->who->field[FIELD_NAME], work->who->handle),
                 tags[work->status], verdict_line(work), deciding_stage(&work->result)->detail);
    for (size_t i = 0; i < run->unmatched_count; i++)
        put_case(out, run->lab->name, run->unmatched[i].name, "error", run->unmatched[i].reason,
                 NULL);
    fputs("</testsuite>\n</testsuites>\n", out);
}

void write_records(const grading *run) {
    write_json(textf("%s/results.json", run->output), results_json(run));
    FILE *out = outfile_open(textf("%s/junit.xml", run->output));
    put_junit(out, run);
    outfile_close(out);
}
