/* labgrade report: the page that a course asks for, from the student's own solution and words. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../../common/report/style.h"
#include "../check/commands.h"
#include "../check/fields.h"
#include "../check/gather.h"
#include "../check/source_text.h"
#include "../check/verdict.h"
#include "outfile.h"
#include "plot.h"
#include "session.h"
#include "whole_file.h"

enum { MOST_SIZES = 16 };
/* Each size is several times the work of the one before, so on the emulator this one is the last.
 */
static const double SLOW_MS = 700;

static const char signature[] = "<meta name=\"generator\" content=\"labgrade\">";

static void put_element(FILE *out, const char *tag, const char *text) {
    fprintf(out, "<%s>", tag);
    put_html(out, text);
    fprintf(out, "</%.*s>\n", (int)strcspn(tag, " "), tag);
}

static void put_task(FILE *out, const lab_task *task, const trial_plan *plan) {
    fputs("<h2>The task</h2>\n", out);
    put_element(out, "p",
                textf("It is %s. %s %s", describe_task(task), task->lab->duty,
                      plan->about ? plan->about : ""));
    if (*variant_row(task)) put_element(out, "pre", variant_row(task));
}

static void put_check(FILE *out, const outcome *result, score_weights weights) {
    char *text;
    size_t size;
    FILE *verdict = text_open(&text, &size);
    print_outcome(verdict, result, weights);
    text_close(verdict);
    fputs("<h2>The check</h2>\n", out);
    put_element(out, "pre", arena_keep(text));
}

static void put_results(FILE *out, session *own) {
    const trial_plan *plan = &own->source.plan;
    runner with = {&own->source, usual_build(own), .is_large = true};
    const char *numbers = textf("%s/result.npy", own->setup.scratch),
               *picture = textf("%s/result.png", own->setup.scratch);
    trial_result ran = run_case(&with, plan->example, own->source.task.seed, numbers);
    fputs("<h2>Results</h2>\n", out);
    put_element(out, "p",
                textf("On %s, %s.", ran.problem,
                      ran.verdict == TRIAL_RIGHT ? "the result agrees with the CPU's" : ran.what));
    if (exists(numbers)) put_element(out, "pre", corner_of(numbers));
    if (plan->pictured && ran.verdict != TRIAL_BROKE)
        ran = run_case(&with, plan->pictured, own->source.task.seed, picture);
    stop_runner(&with);
    if (!exists(picture)) return;
    size_t size;
    const unsigned char *png = arena_keep(read_whole(picture, &size));
    fputs("<figure><img alt=\"The solution's result\" src=\"data:image/png;base64,", out);
    put_base64(out, png, size);
    fputs("\">", out);
    put_element(out, "figcaption",
                textf("The result on %s, which is %s.", ran.problem,
                      ran.verdict == TRIAL_RIGHT ? "right" : "wrong"));
    fputs("</figure>\n", out);
}

typedef struct {
    int count;
    double sizes[MOST_SIZES], own_ms[MOST_SIZES], cpu_ms[MOST_SIZES];
    const char *problems[MOST_SIZES];
    const char *profile; /* of the last size */
} timings;

/* Without sizes of its own for a plot, a lab is timed on those of its trials that grow. */
static timings time_sizes(session *own, runner *with) {
    const trial_plan *plan = &own->source.plan;
    bool has_sizes = *plan->plotted != NULL;
    word_list cases = {0};
    for (const char *const *size = plan->plotted; *size; size++)
        words_add(&cases, with_flags(plan->example, size_flags(own->source.task.lab, *size)));
    if (!has_sizes) words_add_all(&cases, plan->trials), words_add(&cases, plan->measured);
    timings all = {0};
    for (size_t i = 0; i < cases.count && all.count < MOST_SIZES; i++) {
        double start = host_clock_ms();
        trial_result ran = time_case(with, cases.words[i], own->source.task.seed);
        double size = has_sizes ? strtod(strchr(cases.words[i], ' '), NULL)
                                : (double)solution_in_total(&ran.shape) / 4;
        if (ran.verdict == TRIAL_BROKE) break;
        if (all.count && size <= all.sizes[all.count - 1]) continue;
        const char *cpu_ms = find_field(ran.record, "cpu_ms");
        all.sizes[all.count] = size, all.problems[all.count] = cases.words[i];
        all.own_ms[all.count] = ran.verdict == TRIAL_RIGHT ? ran.total_ms : NAN;
        all.cpu_ms[all.count++] = cpu_ms ? strtod(cpu_ms, NULL) : 0;
        all.profile = ran.checker_text;
        if (with->kind != BUILD_GPU && all.count > 2 && host_clock_ms() - start > SLOW_MS) break;
    }
    stop_runner(with);
    free(cases.words);
    return all;
}

static void put_times(FILE *out, session *own, const char *card) {
    const char *device;
    runner with;
    if (begin_timing(own, card, &with, &device)) return;
    timings all = time_sizes(own, &with);
    if (!all.count) return;
    bool is_measured = with.kind == BUILD_GPU, has_cpu = all.cpu_ms[all.count - 1] > 0;
    const char *label = is_measured ? "solve" : "solve, estimated";
    fputs("<h2>Time against size</h2>\n", out);
    put_element(
        out, "p",
        textf(is_measured
                  ? "The times of solve were measured on the %s, with its inputs already there."
                  : "No GPU was used. The times of solve are estimates for the %s, from what its "
                    "kernels did on the emulator.",
              device));
    fprintf(out, "<table class=\"runs\"><tr><th>problem</th><th class=\"n\">%s, ms</th>%s</tr>\n",
            label,
            has_cpu ? "<th class=\"n\">this machine's CPU, ms</th><th class=\"n\">speed-up</th>"
                    : "");
    for (int i = 0; i < all.count; i++) {
        bool is_right = !isnan(all.own_ms[i]), is_compared = is_right && all.cpu_ms[i] > 0;
        fputs("<tr>", out);
        put_element(out, "td", all.problems[i]);
        put_element(out, "td class=\"n\"", is_right ? format_figure(all.own_ms[i]).text : "wrong");
        if (has_cpu) put_element(out, "td class=\"n\"", format_figure(all.cpu_ms[i]).text);
        if (has_cpu)
            put_element(out, "td class=\"n\"",
                        is_compared ? format_figure(all.cpu_ms[i] / all.own_ms[i]).text : "");
        fputs("</tr>\n", out);
    }
    fputs("</table>\n<figure>", out);
    plot_lines(out,
               &(plot_chart){"Time against size",
                             *own->source.plan.plotted ? "size" : "values in the inputs", "ms",
                             all.sizes, all.count,
                             (plot_line[]){{"CPU", all.cpu_ms}, {label, all.own_ms}} + !has_cpu,
                             1 + has_cpu, .x_may_be_logarithmic = true});
    fputs("</figure>\n", out);
    if (!all.profile) return;
    put_element(out, "h2", textf("The profile, on %s", all.problems[all.count - 1]));
    put_element(out, "pre style=\"white-space:pre;overflow-x:auto;font-size:.75em\"", all.profile);
}

/* A line that begins with > is a question, and one with # a heading. The rest stands as it is.
 * Returns how many questions have nothing under them. */
static int put_answers(FILE *out, const char *text) {
    enum { ANSWER, QUESTION, HEADING };
    static const char *const tags[] = {"p style=\"white-space:pre-wrap\"",
                                       "p style=\"font-weight:700\"", "h3"};
    fputs("<h2>Questions and answers</h2>\n", out);
    int unanswered = 0;
    bool awaits_answer = false;
    while (*(text += strspn(text, "\r\n"))) {
        int kind = *text == '>' ? QUESTION : strncmp(text, "# ", 2) == 0 ? HEADING : ANSWER;
        const char *block = "";
        do {
            size_t length = strcspn(text, "\n");
            block = textf("%s%.*s\n", block, (int)length - !!kind, text + !!kind);
            text += length + (text[length] == '\n');
        } while (kind == QUESTION ? *text == '>'
                                  : !kind && *text && *text != '>' && strncmp(text, "# ", 2) != 0);
        size_t length = strlen(block);
        while (length && strchr("\r\n", block[length - 1])) length--;
        put_element(out, tags[kind], textf("%.*s", (int)length, block));
        if (kind == QUESTION) unanswered++, awaits_answer = true;
        else if (awaits_answer && kind == ANSWER && *trimmed(block, length))
            unanswered--, awaits_answer = false;
    }
    return unanswered;
}

static void put_listings(FILE *out, handed_files handed) {
    for (const handed_file *file = handed.files; file < handed.files + handed.count; file++) {
        if (!read_source(file->path)) continue;
        put_element(out, "h2", file->name);
        put_element(out, "pre", read_source(file->path));
    }
}

static int run_report(const command_line *line) {
    const char *output = flag_text(&line->flags, "output"),
               *answers = flag_text(&line->flags, "answers"),
               *name = flag_text(&line->flags, "name");
    if (!output) output = "report.html";
    if (!has_extension(output, ".html"))
        die(EXIT_BAD_INPUT, "--output %s: the name must end in .html.", printable(output));
    outfile_check(output);
    size_t size;
    if (exists(output) && !strstr(arena_keep(read_whole(output, &size)), signature))
        die(EXIT_BAD_INPUT, "%s is not from labgrade, and would be replaced. Rename it first.",
            printable(output));
    const char *words = answers ? read_source(full_path(answers, EXIT_BAD_INPUT)) : NULL;
    if (answers && (!words || mbstowcs(NULL, words, 0) == SIZE_MAX))
        die(EXIT_BAD_INPUT, "%s is not UTF-8 text of up to 1 MiB. Save it as that.",
            printable(answers));
    session *own = open_session(line, true);
    const lab_task task = own->source.task;
    check_setup graded = own->setup;
    read_limits(line, task.lab, &graded);
    outcome result = check_submission(&task, &graded, own->handed);

    char *page;
    FILE *out = text_open(&page, &size);
    fprintf(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\"><style>%s</style>",
        page_style);
    fputs(signature, out);
    put_element(out, "title", task.lab->title);
    fputs("</head><body>\n", out);
    put_element(out, "h1", task.lab->title);
    if (name && *name) put_element(out, "p", name);
    put_task(out, &task, &own->source.plan);
    put_check(out, &result, read_weights(&line->flags, task.lab));
    /* One that has run away in the check would do so again, at length. */
    if (result.stages[STAGE_CHECKER].state != NOT_RUN && !build_session(own, usual_build(own))) {
        put_results(out, own);
        put_times(out, own, flag_text(&line->flags, "card"));
    }
    int unanswered = words ? put_answers(out, words) : 0;
    put_listings(out, own->handed);
    fputs("</body></html>\n", out);
    text_close(out);
    fwrite(arena_keep(page), 1, size, out = outfile_open(output));
    outfile_close(out);
    outfile_commit();
    printf("Your report is in %s.%s\n", output,
           outcome_passed(&result) ? "" : " It shows that the solution does not pass yet.");
    if (unanswered)
        printf("%d question%s no answer in %s.\n", unanswered, unanswered == 1 ? " has" : "s have",
               printable(answers));
    return EXIT_AGREES;
}

static const flag_spec report_flags[] = {
    {"answers", "FILE", "Your own text. A line that begins with > is a question"},
    {"name", "NAME", "Yours, for the heading"},
    {"card", "NAME",
     "Estimate the times for this card: h100, t4 or rtx3060 (default: the GPU's own, or else "
     "h100)"},
    {"output", "FILE.html", "Where to write (default report.html)"},
    {0}};

const command report_command = {
    "report",
    "LAB FILE...",
    "write a lab report on a solution",
    2,
    1 + MOST_HANDED_FILES,
    true,
    {task_flags, report_flags, check_flags, machine_flags},
    "  labgrade report lab4_tiled solution.cu --variant 7 --answers answers.md\n",
    run_report};
