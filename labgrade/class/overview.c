/* index.html: how the class did in one lab. */
#include <math.h>
#include <string.h>

#include "page.h"

static void put_statuses(FILE *out, class_counts counts) {
    fprintf(out, "<p class=\"score\">%zu student%s:", counts.all, counts.all == 1 ? "" : "s");
    for (int i = 0; i < STATUSES; i++)
        if (counts.with[i] || i <= STATUS_UNGRADED)
            fprintf(out, "%s <span class=\"%s\">%zu %s</span>", i ? "," : "",
                    counts.with[i] ? status_names[i] : "skipped", counts.with[i],
                    i == STATUS_GRADED ? "graded by hand" : status_names[i]);
    fputs("</p>\n<div class=\"bar\">", out);
    for (int i = 0; i < STATUSES; i++)
        if (counts.with[i])
            fprintf(out, "<span class=\"%s\" style=\"flex:%zu\"></span>", status_names[i],
                    counts.with[i]);
    fputs("</div>\n", out);
}

static void put_review_link(FILE *out, const grading *run, class_counts counts) {
    if (!counts.to_review && !run->stray_count && !run->notes.count) {
        fputs("<p class=\"box\">Nothing needs <a href=\"review.html\">your review</a>.</p>\n", out);
        return;
    }
    const char *const labels[] = {"Students", "Unmatched files", "Refused files", "Notes"};
    const size_t numbers[] = {counts.to_review, counts.unmatched, counts.refused, run->notes.count};
    fputs("<p class=\"box\"><a href=\"review.html\"><b>To review</b></a>", out);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (numbers[i]) fprintf(out, " &middot; %s: %zu", labels[i], numbers[i]);
    fputs("</p>\n", out);
}

static void put_facts(FILE *out, const grading *run, class_counts counts) {
    const rubric *rules = &run->rules;
    double *points = arena_keep(host_alloc(run->class.count + 1, sizeof *points));
    int graded = 0;
    EACH_SUBMISSION(work, run)
    if (work->counted && !isnan(work->points)) points[graded++] = work->points;
    fputs("<table class=\"facts\">", out);
    if (graded)
        put_fact(out, "median",
                 textf("%s of %s points, among those graded", format_points(median(points, graded)),
                       format_points(full_points(rules))));
    put_fact(out, "rubric",
             textf("correct %g, checker %g, speed %g; a result file %g", rules->correct,
                   rules->checker, rules->speed, rules->result_file));
    if (rules->due.seconds)
        put_fact(out, "due", format_moment(rules->due.seconds, rules->due.zone));
    if (counts.on_gpu) put_fact(out, "on a GPU", textf("%zu of the sources", counts.on_gpu));
    if (counts.on_emulator)
        put_fact(out, "on the emulator",
                 textf("%zu of the sources. Speed is not measured there, so the other points are "
                       "scaled up",
                       counts.on_emulator));
    fputs("</table>\n", out);
}

static bool is_late(const submission *work) { return work->counted && work->counted->late.is_late; }

static const char *remark_on(const submission *work) {
    const attempt *tried = work->counted;
    if (*work->by_hand.comment) return work->by_hand.comment;
    if (work->status == STATUS_EXCUSED) return "";
    if (work->status != STATUS_PASSED) return first_line(work->summary);
    return tried->result.ms > 0      ? textf("%s ms", format_figure(tried->result.ms).text)
           : tried->result.is_source ? ""
                                     : "a result file";
}

static void put_class(FILE *out, const grading *run) {
    fputs("<h2>The class</h2>\n<div class=\"wide\"><table "
          "class=\"runs\"><tr><th>student</th><th>handle</th><th class=\"n\">variant</th>"
          "<th class=\"n\">points</th><th>status</th><th>why</th></tr>\n",
          out);
    EACH_SUBMISSION(work, run) {
        if (!is_shown(work)) continue;
        fputs("<tr><td>", out);
        put_student(out, "", work->who);
        put_markup(
            out,
            "</td><td class=\"note word\">%s</td><td class=\"n\">%s</td><td class=\"n\">%s</td><td "
            "class=\"word\"><span class=\"%s\">%s</span>%s%s%s</td><td>%s</td></tr>\n",
            work->who->handle,
            work->task.variant == NO_VARIANT ? "" : textf("%d", work->task.variant),
            format_points(work->points), status_names[work->status], status_names[work->status],
            is_late(work) ? ", late" : "",
            is_set_by_hand(work) ? ", by hand"
            : work->on_platform  ? ", on the platform"
                                 : "",
            work->who->has_left ? ", has left" : "", remark_on(work));
    }
    fputs("</table></div>\n", out);
}

static void put_lists(FILE *out, const grading *run, class_counts counts) {
    for (int late = 0; late < 2; late++) {
        size_t count = late ? counts.late : counts.with[STATUS_MISSING], written = 0;
        if (!count) continue;
        fprintf(out, "<h2>%s: %zu</h2>\n<p>", late ? "Late" : "Missing", count);
        EACH_SUBMISSION(work, run) {
            if (!is_shown(work) || !(late ? is_late(work) : work->status == STATUS_MISSING))
                continue;
            fputs(written++ ? " &middot; " : "", out);
            put_student(out, "", work->who);
        }
        fputs("</p>\n", out);
    }
    if (!counts.duplicate) return;
    fprintf(out, "<h2>Duplicates: %zu</h2>\n<ul>\n", counts.duplicate);
    EACH_SUBMISSION(work, run) {
        word_list names = passed_over(work);
        for (size_t i = 0; work->counted && i < names.count; i++) {
            fputs("<li>", out);
            put_student(out, "", work->who);
            put_markup(out, ": graded %s, not %s%s</li>\n", work->counted->name,
                       strcmp(names.words[i], work->counted->name) == 0 ? "another " : "",
                       names.words[i]);
        }
    }
    fputs("</ul>\n", out);
}

void write_overview(const grading *run) {
    FILE *out = open_page(textf("%s/index.html", run->output), run->lab->title);
    class_counts counts = count_submissions(run);
    put_statuses(out, counts);
    put_review_link(out, run, counts);
    put_facts(out, run, counts);
    put_class(out, run);
    put_lists(out, run, counts);
    close_page(out);
}
