/* The grades for other programs: results.json and junit.xml. */
#include <inttypes.h>
#include <math.h>

#include "grading.h"
#include "outfile.h"

void put_json_member(FILE *out, const char *key, const char *text) {
    fprintf(out, ", \"%s\": ", key);
    if (text) put_json_string(out, text);
    else fputs("null", out);
}

static void put_list(FILE *out, const char *key, const word_list *list) {
    fprintf(out, ", \"%s\": [", key);
    for (size_t i = 0; i < list->count; i++)
        fputs(i ? ", " : "", out), put_json_string(out, list->words[i]);
    fputc(']', out);
}

static void put_submission(FILE *out, const submission *work) {
    fprintf(out, "{\"handle\": \"%s\"", work->who->handle);
    for (const field *f = (const field[]){FIELD_NAME, FIELD_ID, FIELD_EMAIL, FIELDS}; *f != FIELDS;
         f++)
        put_json_member(out, field_key(*f), *work->who->field[*f] ? work->who->field[*f] : NULL);
    fprintf(out,
            ", \"variant\": %s, \"seed\": %" PRIu64
            ", \"status\": \"%s\", \"points\": %s, \"late\": %s, \"left\": %s",
            work->task.variant == NO_VARIANT ? "null" : textf("%d", work->task.variant),
            work->task.seed, status_names[work->status],
            isnan(work->points) ? "null" : format_points(work->points),
            work->is_late ? "true" : "false", work->who->has_left ? "true" : "false");
    put_json_member(out, "summary", verdict_line(work));
    put_json_member(out, "file", work->file ? work->file->name : NULL);
    put_list(out, "duplicates", &work->duplicates);
    put_list(out, "other_files", &work->others);
    put_list(out, "flags", &work->flags);
    fputs(", \"outcome\": ", out);
    if (has_outcome(work)) put_outcome_json(out, &work->task, &work->result, USUAL_WEIGHTS);
    else fputs("null", out);
    fputc('}', out);
}

static void put_strays(FILE *out, const char *key, const stray *files, size_t count) {
    fprintf(out, ",\n\"%s\": [", key);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ",\n{\"file\": " : "\n{\"file\": ", out);
        put_json_string(out, files[i].name);
        put_json_member(out, "reason", files[i].reason);
        fputc('}', out);
    }
    fputc(']', out);
}

static void put_json(FILE *out, const grading *run) {
    fprintf(out,
            "{\"schema\": 1, \"lab\": \"%s\", \"backend\": \"%s\", \"full_points\": "
            "%s,\n\"students\": [",
            run->lab->name, run->wants_gpu ? "gpu" : "emu",
            format_points(full_points(&run->rules)));
    int written = 0;
    EACH_SUBMISSION(work, run)
    if (is_shown(work)) fputs(written++ ? ",\n" : "\n", out), put_submission(out, work);
    fputc(']', out);
    put_strays(out, "unmatched", run->unmatched, run->unmatched_count);
    put_strays(out, "refused", run->refused, run->refused_count);
    fputs("}\n", out);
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
    FILE *out = outfile_open(textf("%s/results.json", run->output));
    put_json(out, run);
    outfile_close(out);
    out = outfile_open(textf("%s/junit.xml", run->output));
    put_junit(out, run);
    outfile_close(out);
}
