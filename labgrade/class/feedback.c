/* A page of feedback for each student. It names no other student. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "outfile.h"
#include "page.h"

static const char *const stage_titles[STAGES] = {"Build", "Results", "Checker", "Method", "Speed"};

static void put_times(FILE *out, const grading *run, const submission *work) {
    const char *zone = run->rules.due.zone;
    int64_t due = due_time(&run->rules, &work->by_hand);
    if (due)
        put_fact(out, "due",
                 textf("%s%s", format_moment(due, zone),
                       work->by_hand.due ? ", with your extension" : ""));
    const lateness *late = work->counted ? &work->counted->late : NULL;
    if (late && late->words)
        put_fact(out, "handed in",
                 late->submitted
                     ? textf("%s, %s", format_moment(late->submitted, zone), late->words)
                     : late->words);
}

static const char *as_link(const char *path) {
    const char *link = "";
    for (; *path; path++) {
        unsigned char c = (unsigned char)*path;
        link = textf((c < 0x80 && isalnum(c)) || strchr("/._-", c) ? "%s%c" : "%s%%%02X", link, c);
    }
    return link;
}

static void copy_report(const grading *run, const report *one) {
    const char *path = textf("%s/feedback/%s", run->output, one->copy);
    make_folders(textf("%.*s", (int)(base_name(path) - path), path));
    copy_file(one->path, path);
}

static void put_files(FILE *out, const grading *run, const submission *work) {
    if (work->counted) put_fact(out, "file", work->counted->name);
    for (size_t i = 0; i < work->report_count; i++) {
        const report *one = &work->reports[i];
        if (one->path) copy_report(run, one);
        put_markup(
            out, "<tr><th>%s</th><td><a href=\"%s\" rel=\"noopener noreferrer\">%s</a></td></tr>\n",
            i ? "" : "report", as_link(one->copy), base_name(one->copy));
    }
    const char *label = run->rules.counts_best ? "not the best" : "not graded";
    EACH_ATTEMPT(other, work) {
        if (other == work->counted) continue;
        put_fact(out, label,
                 run->rules.counts_best && !isnan(other->points)
                     ? textf("%s, with %s points", other->name, format_points(other->points))
                     : other->name);
        label = "";
    }
    for (size_t i = 0; i < work->duplicates.count; i++)
        put_fact(out, i || !*label ? "" : "not graded", work->duplicates.words[i]);
    for (size_t i = 0; !work->counted && i < work->others.count; i++)
        put_fact(out, i ? "" : "files", work->others.words[i]);
}

static void put_points_row(FILE *out, const char *class, const char *part, const char *points,
                           const char *most, const char *why) {
    put_markup(out,
               "<tr class=\"%s\"><td class=\"word\" style=\"white-space:nowrap\">%s</td><td "
               "class=\"n\">%s</td>"
               "<td class=\"n\">%s</td><td>%s</td></tr>\n",
               class, part, points, most, why);
}

static void put_points(FILE *out, const grading *run, const submission *work) {
    const attempt *tried = work->counted;
    const char *full = format_points(full_points(&run->rules));
    fputs("<h2>Points</h2>\n<table class=\"runs\"><tr><th>part</th><th class=\"n\">earned</th>"
          "<th class=\"n\">of</th><th>why</th></tr>\n",
          out);
    for (int i = 0; i < STAGES; i++) {
        bool has_points = tried->stage_most[i] > 0;
        const char *why = tried->stage_reasons[i];
        if (has_points || (why && i == STAGE_METHOD))
            put_points_row(out, "", stage_titles[i],
                           has_points ? format_points(tried->stage_points[i]) : "",
                           has_points ? format_points(tried->stage_most[i]) : "",
                           why                               ? why
                           : tried->result.stages[i].summary ? tried->result.stages[i].summary
                                                             : "");
    }
    if (!tried->result.is_source && run->rules.result_file < full_points(&run->rules))
        put_points_row(out, "", "Source", "0",
                       format_points(full_points(&run->rules) - run->rules.result_file),
                       "these points are for a solution in source");
    if (tried->late.penalty > 0) {
        put_points_row(out, "sum", "Before the penalty", format_points(tried->earned), full, "");
        put_points_row(out, "", "Penalty",
                       textf("−%s", format_points(tried->earned - tried->points)), "",
                       textf("%s, so %g%% is taken off", tried->late.words, tried->late.penalty));
    }
    bool is_replaced = is_set_by_hand(work) || !isnan(work->platform_points);
    put_points_row(out, is_replaced ? "" : "sum",
                   is_replaced               ? "By the rubric"
                   : tried->late.penalty > 0 ? "After the penalty"
                                             : "In all",
                   format_points(tried->points), full, "");
    if (is_replaced && !isnan(work->points))
        put_points_row(out, "sum", "Set by the instructor", format_points(work->points), full, "");
    fputs("</table>\n", out);
}

static void put_stages(FILE *out, const attempt *tried) {
    fputs("<h2>What was checked</h2>\n", out);
    for (int i = 0; i < STAGES; i++) {
        const stage *part = &tried->result.stages[i];
        if (!part->summary) continue;
        put_markup(out, "<p><b>%s</b> <span class=\"%s\">%s</span>: %s</p>\n", stage_titles[i],
                   state_names[part->state], state_names[part->state], part->summary);
        if (i == STAGE_RESULTS && tried->hint) put_markup(out, "<p>%s</p>\n", tried->hint);
        if (part->detail && *part->detail) put_markup(out, "<pre>%s</pre>\n", part->detail);
    }
}

static bool is_at(const line_finding *found, const char *file, size_t line) {
    return (size_t)found->line == line && strcmp(found->file, file) == 0;
}

static void put_source(FILE *out, const outcome *result, const handed_file *file, size_t place) {
    word_list lines = source_lines(file->path);
    const line_finding *end = result->findings + result->finding_count;
    put_markup(out, "<h2>%s</h2>\n<table class=\"source\">\n", file->name);
    for (size_t line = 1; line <= lines.count; line++) {
        const char *class = "";
        for (const line_finding *found = result->findings; found < end; found++)
            if (is_at(found, file->name, line) && (found->is_fault || !*class))
                class = found->is_fault ? "fault" : "warning";
        put_source_line(out, format_short("f%zu", place).text, line, lines.words[line - 1], class);
        for (const line_finding *found = result->findings; found < end; found++)
            if (is_at(found, file->name, line))
                put_markup(out, "<tr class=\"said %s\"><td></td><td>%s</td></tr>\n",
                           found->is_fault ? "fault" : "warning", found->text);
    }
    fputs("</table>\n", out);
}

static void put_marked_lines(FILE *out, const attempt *tried) {
    const outcome *result = &tried->result;
    const char *joint = "<tr><th>marked lines</th><td>";
    for (size_t i = 0; i < tried->handed.count; i++)
        for (const line_finding *found = result->findings;
             found < result->findings + result->finding_count; found++) {
            const line_finding *first = result->findings;
            while (!is_at(first, found->file, (size_t)found->line)) first++;
            if (first != found || strcmp(found->file, tried->handed.files[i].name) != 0) continue;
            fprintf(out, "%s<a href=\"#f%zu-%d\">", joint, i, found->line);
            put_markup(out, "%s:%s</a>", found->file, format_short("%d", found->line).text);
            joint = ", ";
        }
    if (*joint == ',') fputs("</td></tr>\n", out);
}

static void write_page(const grading *run, const submission *work) {
    const attempt *tried = work->counted;
    FILE *out = open_page(textf("%s/feedback/%s.html", run->output, work->who->handle),
                          textf("%s, %s", run->lab->title, work->who->field[FIELD_NAME]));
    const char *status = status_names[work->status];
    if (work->status == STATUS_EXCUSED) fputs("<p class=\"score excused\">Excused.</p>\n", out);
    else
        put_markup(out, "<p class=\"score\"><span class=\"%s\">%s</span>: %s</p>\n", status, status,
                   describe_grade(run, work));
    if (*work->by_hand.comment)
        put_markup(out, "<p class=\"box\"><b>From your instructor:</b> %s</p>\n",
                   work->by_hand.comment);
    fputs("<table class=\"facts\">", out);
    if (work->status != STATUS_PASSED) put_fact(out, "in short", work->summary);
    put_fact(out, "task", describe_task(&work->task));
    put_times(out, run, work);
    put_files(out, run, work);
    if (tried) put_marked_lines(out, tried);
    fputs("</table>\n", out);
    if (tried && !isnan(tried->points)) put_points(out, run, work);
    if (has_outcome(tried)) put_stages(out, tried);
    if (work->status == STATUS_FAILED)
        fputs(
            "<p class=\"note\">In your handout, <code>make check</code> runs the same check.</p>\n",
            out);
    for (size_t i = 0; tried && i < tried->handed.count; i++)
        if (is_companion(tried->handed.files[i].name))
            put_source(out, &tried->result, &tried->handed.files[i], i);
    close_page(out);
}

void write_feedback(const grading *run) {
    make_folders(textf("%s/feedback", run->output));
    EACH_SUBMISSION(work, run) if (is_shown(work)) write_page(run, work);
}
