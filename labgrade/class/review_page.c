/* review.html: what needs a person, the most doubtful first. */
#include <math.h>
#include <stdlib.h>

#include "page.h"

static void put_strays(FILE *out, const grading *run) {
    if (!run->stray_count) return;
    fprintf(out, "<h2>Files that were not graded: %zu</h2>\n", run->stray_count);
    fputs("<p class=\"note\">Grade again with <code>--match 'TEXT=HANDLE'</code> or <code>--match "
          "'TEXT=nobody'</code>, where TEXT is the path, or a part of it if the file has no owner. "
          "Ask for a refused file again. Until then, nobody whose work it could be is given a "
          "zero.</p>\n<ul>\n",
          out);
    EACH_STRAY(file, run)
    put_markup(out, "<li><code>%s</code>: %s%s</li>\n", file->name,
               file->is_refused ? "refused, because " : "", file->reason);
    fputs("</ul>\n", out);
}

static int by_doubt(const void *left, const void *right) {
    const submission *a = *(const submission *const *)left, *b = *(const submission *const *)right;
    double more = b->concerns->doubt - a->concerns->doubt;
    return more ? (more > 0) - (more < 0) : (a > b) - (a < b);
}

static void put_row(FILE *out, const submission *work) {
    double doubt = work->concerns->doubt;
    fputs("<tr><td>", out);
    put_student(out, "", work->who);
    put_markup(out, "<br><span class=\"note word\">%s</span></td>", work->who->handle);
    fprintf(out,
            "<td><div class=\"meter\" title=\"%.2f\"><div style=\"width:%.0f%%\"></div></div></td>",
            doubt, 100 * doubt);
    put_markup(out, "<td class=\"n\">%s</td><td>",
               isnan(work->points) ? "none" : format_points(work->points));
    for (const concern *one = work->concerns; one < work->concerns + work->concern_count; one++) {
        put_markup(out, "<div>%s", one->text);
        if (one->page) put_markup(out, ": <a href=\"%s\">side by side</a>", one->page);
        fputs("</div>", out);
    }
    fputs("</td></tr>\n", out);
}

void write_review(const grading *run) {
    FILE *out =
        open_page(textf("%s/review.html", run->output), textf("To review: %s", run->lab->title));
    const submission **listed = arena_keep(host_alloc(run->class.count + 1, sizeof(submission *)));
    size_t count = 0;
    EACH_SUBMISSION(work, run) if (needs_review(work)) listed[count++] = work;
    qsort(listed, count, sizeof(submission *), by_doubt);
    fprintf(out, "<p>%zu of <a href=\"index.html\">the class's %zu</a> need%s you.</p>\n", count,
            count_submissions(run).all, count == 1 ? "s" : "");
    for (size_t i = 0; i < run->notes.count; i++)
        put_markup(out, "<p class=\"box\">%s</p>\n", run->notes.words[i]);
    put_strays(out, run);
    if (count) {
        put_markup(
            out,
            "<h2>Students, the most doubtful first</h2>\n<p class=\"note\">A flag changes no "
            "points. To settle one, add a row to <code>%s</code> and run <code>labgrade grade "
            "%s</code>. Under Points write a number, <code>EX</code> to excuse, or "
            "<code>ok</code> to keep the grade:</p>\n<pre>%s,%s,ok,A comment for the "
            "student</pre>\n",
            overrides_path(run->class.folder), run->lab->name, listed[0]->who->handle,
            run->lab->name);
        fputs("<table class=\"runs\"><tr><th>student</th><th>doubt</th><th class=\"n\">points</th>"
              "<th>why</th></tr>\n",
              out);
        for (size_t i = 0; i < count; i++) put_row(out, listed[i]);
        fputs("</table>\n", out);
    }
    close_page(out);
}
