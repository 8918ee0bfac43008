/* A page of feedback for each student, and the overview of the class. A student's page names no
 * other student. */
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "grading.h"
#include "outfile.h"
#include "report/style.h"

static const char more_style[] =
    ".runs td:first-child{white-space:normal}.runs td{overflow-wrap:anywhere}.runs "
    ".word{white-space:nowrap}"
    ".passed{color:#11703a}.failed{color:#b3261e;font-weight:700}.missing,.skipped{color:#566073}"
    ".ungraded{color:#9a5b00;font-weight:700}.score{font-size:1.3em;margin:.2em "
    "0}pre{font-size:.85em}"
    "a{color:#1a56b0}li{overflow-wrap:anywhere}.bar{display:flex;gap:2px;height:14px;margin:.6em 0}"
    ".bar span{background:currentColor}.bar .missing{color:#b4bcc9}";

/* Like fprintf with only %s, each of which is escaped. */
static void put_markup(FILE *out, const char *markup, ...) {
    va_list texts;
    va_start(texts, markup);
    for (const char *hole; (hole = strstr(markup, "%s")); markup = hole + 2) {
        fwrite(markup, 1, (size_t)(hole - markup), out);
        put_html(out, va_arg(texts, const char *));
    }
    fputs(markup, out);
    va_end(texts);
}

static FILE *open_page(const char *path, const char *title) {
    FILE *out = outfile_open(path);
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
            "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
            "'unsafe-inline'\">"
            "<style>%s%s</style>",
            page_style, more_style);
    put_markup(out, "<title>%s</title></head><body>\n<h1>%s</h1>\n", title, title);
    return out;
}

static void close_page(FILE *out) {
    fputs("</body></html>\n", out);
    outfile_close(out);
}

static void put_fact(FILE *out, const char *label, const char *text) {
    put_markup(out, "<tr><th>%s</th><td>%s</td></tr>\n", label, text);
}

static void put_stages(FILE *out, const submission *work) {
    static const char *const titles[STAGES] = {"Build", "Results", "Checker", "Speed"};
    for (int i = 0; i < STAGES; i++) {
        const stage *part = &work->result.stages[i];
        if (!part->summary) continue;
        const char *points = work->stage_most[i] > 0
                                 ? textf(": %s of %s points", format_points(work->stage_points[i]),
                                         format_points(work->stage_most[i]))
                                 : "";
        put_markup(out, "<h2>%s%s</h2>\n<p><span class=\"%s\">%s</span> &ndash; %s</p>\n",
                   titles[i], points, state_names[part->state], state_names[part->state],
                   part->summary);
        if (i == STAGE_RESULTS && work->hint) put_markup(out, "<p>%s</p>\n", work->hint);
        if (part->detail && *part->detail) put_markup(out, "<pre>%s</pre>\n", part->detail);
    }
}

static void write_feedback(const grading *run, const submission *work) {
    FILE *out = open_page(textf("%s/feedback/%s.html", run->output, work->who->handle),
                          textf("%s, %s", run->lab->title, work->who->field[FIELD_NAME]));
    put_markup(out,
               "<p class=\"score\"><span class=\"%s\">%s</span>%s</p>\n<table class=\"facts\">",
               status_names[work->status], status_names[work->status],
               isnan(work->points) ? ""
                                   : textf(": %s of %s points", format_points(work->points),
                                           format_points(full_points(&run->rules))));
    put_fact(out, "task", describe_task(&work->task));
    if (work->file) put_fact(out, "file", work->file->name);
    if (!has_outcome(work) || work->why_ungraded) put_fact(out, "reason", verdict_line(work));
    if (work->is_late)
        put_fact(out, "late",
                 run->rules.late_penalty > 0
                     ? textf("yes, so %g%% is taken off", run->rules.late_penalty)
                     : "yes");
    for (size_t i = 0; i < work->duplicates.count; i++)
        put_fact(out, i ? "" : "not graded", work->duplicates.words[i]);
    for (size_t i = 0; !work->file && i < work->others.count; i++)
        put_fact(out, i ? "" : "files", work->others.words[i]);
    fputs("</table>\n", out);
    if (has_outcome(work)) put_stages(out, work);
    if (work->status == STATUS_FAILED)
        fputs(
            "<p class=\"note\">In your handout, <code>make check</code> runs the same check.</p>\n",
            out);
    close_page(out);
}

static void put_name(FILE *out, const submission *work) {
    put_markup(out, "<a href=\"feedback/%s.html\">%s</a>", work->who->handle,
               work->who->field[FIELD_NAME]);
}

static void put_item(FILE *out, const submission *work, const char *text) {
    fputs("<li>", out);
    put_name(out, work);
    put_markup(out, "%s%s</li>\n", *text ? ": " : "", text);
}

static bool open_list(FILE *out, const char *title, size_t count, const char *advice) {
    if (count)
        put_markup(out, "<h2>%s: %s</h2>\n<p class=\"note\">%s</p>\n<ul>\n", title,
                   textf("%zu", count), advice);
    return count > 0;
}

static void put_strays(FILE *out, const char *title, const stray *files, size_t count,
                       const char *advice) {
    if (!open_list(out, title, count, advice)) return;
    for (size_t i = 0; i < count; i++)
        put_markup(out, "<li><code>%s</code>: %s</li>\n", files[i].name, files[i].reason);
    fputs("</ul>\n", out);
}

static void put_lists(FILE *out, const grading *run, class_counts counts) {
    if (open_list(out, "Ungraded", counts.with[STATUS_UNGRADED],
                  "Their cells in the gradebook are empty. The next run tries them again.")) {
        EACH_SUBMISSION(work, run)
        if (is_shown(work) && work->why_ungraded) put_item(out, work, work->why_ungraded);
        fputs("</ul>\n", out);
    }
    put_strays(out, "Unmatched files", run->unmatched, run->unmatched_count,
               "Say whose each is with --match TEXT=HANDLE, and grade again.");
    put_strays(out, "Refused files", run->refused, run->refused_count, "They were not read.");
    if (open_list(out, "Flagged", counts.flagged, "A flag changes no points.")) {
        EACH_SUBMISSION(work, run)
        for (size_t i = 0; i < work->flags.count; i++) put_item(out, work, work->flags.words[i]);
        fputs("</ul>\n", out);
    }
    if (open_list(out, "Duplicates", counts.duplicate,
                  "Source comes before a result, and the newest before an older one.")) {
        EACH_SUBMISSION(work, run)
        for (size_t i = 0; i < work->duplicates.count; i++)
            put_item(out, work,
                     textf("graded %s, not %s", work->file->name, work->duplicates.words[i]));
        fputs("</ul>\n", out);
    }
    for (int late = 0; late < 2; late++) {
        size_t count = late ? counts.late : counts.with[STATUS_MISSING], written = 0;
        if (!count) continue;
        fprintf(out, "<h2>%s: %zu</h2>\n<p>", late ? "Late" : "Missing", count);
        EACH_SUBMISSION(work, run)
        if (is_shown(work) && (late ? work->is_late : work->status == STATUS_MISSING)) {
            fputs(written++ ? " &middot; " : "", out);
            put_name(out, work);
            put_markup(out, " (%s%s)", work->who->handle,
                       !late && work->others.count ? textf(", who sent %s", work->others.words[0])
                                                   : "");
        }
        fputs("</p>\n", out);
    }
}

static void put_summary(FILE *out, const grading *run, class_counts counts) {
    double *points = arena_keep(host_alloc(counts.all + 1, sizeof *points));
    int graded = 0;
    EACH_SUBMISSION(work, run) if (work->status <= STATUS_FAILED) points[graded++] = work->points;
    fprintf(out, "<p class=\"score\">%zu student%s:", counts.all, counts.all == 1 ? "" : "s");
    for (int i = 0; i < STATUSES; i++)
        fprintf(out, "%s <span class=\"%s\">%zu %s</span>", i ? "," : "",
                counts.with[i] ? status_names[i] : "skipped", counts.with[i], status_names[i]);
    fputs("</p>\n<div class=\"bar\">", out);
    for (int i = 0; i < STATUSES; i++)
        if (counts.with[i])
            fprintf(out, "<span class=\"%s\" style=\"flex:%zu\"></span>", status_names[i],
                    counts.with[i]);
    fputs("</div>\n<table class=\"facts\">", out);
    const rubric *rules = &run->rules;
    if (graded)
        put_fact(out, "median",
                 textf("%s of %s points, among those graded", format_points(median(points, graded)),
                       format_points(full_points(rules))));
    put_fact(out, "rubric",
             textf("correct %g, checker %g, speed %g; a result file %g", rules->correct,
                   rules->checker, rules->speed, rules->result_file));
    put_fact(out, "source ran on",
             run->wants_gpu
                 ? "a GPU"
                 : "the CPU emulator, so speed is not measured and the other points are scaled up");
    fputs("</table>\n", out);
}

static void write_overview(const grading *run) {
    FILE *out = open_page(textf("%s/index.html", run->output), run->lab->title);
    class_counts counts = count_submissions(run);
    put_summary(out, run, counts);
    put_lists(out, run, counts);
    fputs("<h2>The class</h2>\n<div class=\"wide\"><table "
          "class=\"runs\"><tr><th>student</th><th>handle</th><th class=\"n\">variant</th>"
          "<th class=\"n\">points</th><th>status</th><th>why</th></tr>\n",
          out);
    EACH_SUBMISSION(work, run) {
        if (!is_shown(work)) continue;
        fputs("<tr><td>", out);
        put_name(out, work);
        const char *why = verdict_line(work);
        put_markup(
            out,
            "</td><td class=\"note\">%s</td><td class=\"n\">%s</td><td class=\"n\">%s</td><td "
            "class=\"word\"><span class=\"%s\">%s</span>%s%s</td><td>%s</td></tr>\n",
            work->who->handle,
            work->task.variant == NO_VARIANT ? "" : textf("%d", work->task.variant),
            format_points(work->points), status_names[work->status], status_names[work->status],
            work->is_late ? ", late" : "", work->who->has_left ? ", has left" : "",
            work->status != STATUS_PASSED ? textf("%.*s", (int)strcspn(why, "\n"), why)
            : work->result.ms > 0         ? textf("%s ms", format_figure(work->result.ms).text)
            : work->result.is_source      ? ""
                                          : "a result file");
    }
    fputs("</table></div>\n", out);
    close_page(out);
}

void write_pages(const grading *run) {
    make_folders(textf("%s/feedback", run->output));
    EACH_SUBMISSION(work, run) if (is_shown(work)) write_feedback(run, work);
    write_overview(run);
}
