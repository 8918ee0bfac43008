/* labgrade test: tries an exercise before students see it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../check/fields.h"
#include "../check/files.h"
#include "../check/gather.h"
#include "../check/problem.h"
#include "../check/score.h"
#include "../class/pool.h"
#include "../command.h"
#include "../exercise/glue.h"
#include "../plan.h"
#include "../scratch.h"
#include "mutations.h"
#include "package.h"
#include "starter.h"
#include "whole_file.h"

enum { MUTANT_SECONDS = 3 };
static const double MARGIN = 2; /* of the tolerance over the estimate of rounding */

typedef struct {
    const graded_lab *lab;
    check_setup setup;
    package model, starter;
    const mutation *mutations;
    size_t variants, mutation_count;
} examination;

/* A job's report is lines, of which each begins with one of these or with a space. */
static const char *const GOOD = "ok     ", *const WARNING = "warning", *const BAD = "FAILED ";

static const char *report_path(const examination *test, size_t job) {
    return textf("%s/%zu.report", test->setup.scratch, job);
}

static lab_task task_for(const examination *test, size_t index) {
    return (lab_task){test->lab, test->lab->first_variant + (int)index, 1, "", ""};
}

static const char *in_variant(const lab_task *task) {
    return task->variant == NO_VARIANT ? "" : textf(" in variant %d", task->variant);
}

static void put_stage(FILE *out, const outcome *result) {
    const stage *part = deciding_stage(result);
    for (const char *const *line =
             parts_of(textf("%s\n%s", part->summary, part->detail ? part->detail : ""), "\n");
         *line; line++)
        fprintf(out, "           %s\n", *line);
}

static void test_model(FILE *out, const examination *test, const check_setup *setup,
                       lab_task task) {
    outcome result = check_package(&task, setup, test->model);
    bool has_passed = outcome_passed(&result);
    fprintf(out, "%s  The model %s%s.\n", has_passed ? GOOD : BAD, has_passed ? "passes" : "fails",
            in_variant(&task));
    if (!has_passed) {
        put_stage(out, &result);
        fprintf(out, "           It must have extern \"C\" int solve(%s).\n",
                list_parameters(test->lab->signature, true));
    }
    if (result.was_measured && task.variant == test->lab->first_variant) {
        fputs("           Its measures:", out);
        for (int i = 0; i < MEASURES; i++)
            if (result.measures[i]) fprintf(out, " %s %.3g", measure_name(i), result.measures[i]);
        fputc('\n', out);
    }
    for (int i = 0; has_passed && i < result.flag_count; i++)
        fprintf(out, "%s  The model is flagged: %s\n", WARNING, result.flags[i].text);
}

static void test_tolerance(FILE *out, const check_setup *setup, lab_task task) {
    trial_plan plan = plan_for(task.lab, task.variant);
    word_list trials = {0};
    words_add_all(&trials, plan.trials), words_add_all(&trials, plan.large);
    words_add_all(&trials, plan.checked), words_add_all(&trials, WORDS(plan.measured, plan.timed));
    double worst = 0;
    const char *where = NULL;
    for (const char *const *trial = arena_keep(trials.words); *trial; trial++) {
        process_plan run = judge_plan(&task, task.seed);
        const char *problem = add_problem(&run.command, &task, *trial, task.seed, setup->scratch);
        words_add_all(&run.command,
                      WORDS("--rounding", reference_library(task.lab, task.variant, true)));
        lab_answer answer = judge_run(run);
        require_verdict(answer);
        double error = strtod(find_field(answer.json, "error"), NULL);
        if (error > worst) worst = error, where = problem;
    }
    if (MARGIN * worst > task.lab->tolerance)
        fprintf(
            out,
            "%s  The tolerance of %g is too tight%s. A sound solution that adds in another order\n"
            "           may be off by %.1g, on %s. Set tolerance = %g.\n",
            WARNING, task.lab->tolerance, in_variant(&task), worst, where,
            pow(10, ceil(log10(MARGIN * worst))));
}

static void test_starter(FILE *out, const examination *test, const check_setup *setup,
                         lab_task task) {
    outcome result = check_package(&task, setup, test->starter);
    double share = score_outcome(&result, USUAL_WEIGHTS).share;
    if (result.stages[STAGE_BUILD].state != PASSED) {
        fprintf(out, "%s  The starter does not build%s. Mark whole statements.\n", BAD,
                in_variant(&task));
        put_stage(out, &result);
    } else if (result.stages[STAGE_RESULTS].state == PASSED) {
        fprintf(out, "%s  The starter is right already%s. Mark more of the model.\n", BAD,
                in_variant(&task));
    } else if (share > 0) {
        fprintf(
            out,
            "%s  The starter fails%s, but earns %.0f%% untouched. Mark more, or lower partial.\n",
            WARNING, in_variant(&task), 100 * share);
    } else {
        fprintf(out, "%s  The starter builds and fails%s.\n", GOOD, in_variant(&task));
    }
}

/* The line may belong to one variant alone, so a mutation that survives meets them all. */
static void test_mutation(FILE *out, const examination *test, check_setup setup,
                          const mutation *made) {
    package files = {0};
    pack_text(&files, test->model.files->name, made->text);
    for (size_t i = 1; i < test->model.count; i++)
        pack_text(&files, test->model.files[i].name, test->model.files[i].bytes);
    setup.seconds = fmin(setup.seconds, MUTANT_SECONDS), setup.card.is_there = false;
    for (size_t i = 0; i < test->variants; i++) {
        lab_task task = task_for(test, i);
        outcome result = check_package(&task, &setup, files);
        if (result.stages[STAGE_BUILD].state != PASSED) return;
        if (outcome_passed(&result)) continue;
        fprintf(out, "%s  solution.cu:%d with %s is caught (%s).\n", GOOD, made->line, made->what,
                result.mistake ? result.mistake : "left for a person");
        return;
    }
    fprintf(out,
            "%s  solution.cu:%d with %s still passes. Add a trial that needs that line,\n"
            "           or if nothing does, write HARMLESS in a comment on it.\n",
            BAD, made->line, made->what);
}

static void run_job(size_t job, void *context) {
    const examination *test = context;
    check_setup setup = test->setup;
    setup.scratch = make_scratch(setup.scratch);
    char *text;
    size_t size;
    FILE *out = text_open(&text, &size);
    if (job < test->variants) {
        test_model(out, test, &setup, task_for(test, job));
        test_tolerance(out, &setup, task_for(test, job));
    } else if (job < 2 * test->variants) {
        test_starter(out, test, &setup, task_for(test, job - test->variants));
    } else {
        test_mutation(out, test, setup, &test->mutations[job - 2 * test->variants]);
    }
    text_close(out);
    write_whole(report_path(test, job), arena_keep(text), size);
}

/* Prints the reports of the jobs from `first` to before `end`, and counts the lines of each sort.
 */
static void run_jobs(examination *test, size_t first, size_t end, int *failures, int *warnings) {
    run_pool(&(job_pool){"testing", end, count_cores(), test->setup.scratch, run_job, test}, first,
             1);
    for (size_t job = first, size; job < end; job++) {
        const char *complaint = job_complaint(test->setup.scratch, job);
        if (!exists(report_path(test, job)))
            die(EXIT_CANNOT, "%s", complaint ? complaint : "a test was cut short.");
        const char *text = arena_keep(read_whole(report_path(test, job), &size));
        fputs(text, stdout);
        for (const char *const *line = parts_of(text, "\n"); *line; line++) {
            *failures += strncmp(*line, BAD, strlen(BAD)) == 0;
            *warnings += strncmp(*line, WARNING, strlen(WARNING)) == 0;
        }
    }
}

static examination prepare(const command_line *line) {
    const graded_lab *lab = find_lab(line->operands[0]);
    if (!lab->folder)
        die(EXIT_BAD_INPUT, "%s is a lab of the suite. Name the folder of an exercise.", lab->name);
    examination test = {lab, read_setup(line, true), .starter = starter_files(lab),
                        .variants = (size_t)(lab->last_variant - lab->first_variant + 1)};
    test.setup.scratch = make_scratch(NULL);
    test.setup.box.uses_bubblewrap = test.setup.box.uses_bubblewrap && !sandbox_obstacle();
    test.setup.seconds = lab_weight(lab, "seconds", test.setup.seconds);
    test.setup.memory_mib = lab_weight(lab, "memory", test.setup.memory_mib);
    handed_files model = gather_files(WORDS(model_path(lab)));
    for (size_t i = 0; i < model.count; i++)
        pack_text(&test.model, model.files[i].name, read_source(model.files[i].path));
    test.mutations = list_mutations(read_source(model_path(lab)));
    while (test.mutations[test.mutation_count].text) test.mutation_count++;
    /* A reference that does not compile or run is named once, and here. */
    for (size_t i = 0; i < test.variants; i++) {
        lab_task task = task_for(&test, i);
        lab_answer answer = judge_run(judge_plan(&task, task.seed));
        if (!answer.json)
            die(EXIT_BAD_INPUT, "%s: %s", exercise_file(lab, "reference.c"), answer.message);
    }
    return test;
}

static int run_test(const command_line *line) {
    examination test = prepare(line);
    const char *leak = find_leak(test.lab);
    int failures = leak != NULL, warnings = 0;
    if (leak) printf("%s  No handout can be written: %s.\n", BAD, leak);
    run_jobs(&test, 0, 2 * test.variants, &failures, &warnings);
    if (failures) puts("The mutations are tried once that is mended.");
    else
        run_jobs(&test, 2 * test.variants, 2 * test.variants + test.mutation_count, &failures,
                 &warnings);
    printf("\n%s is %s%s.\n", test.lab->name, failures ? "NOT READY" : "ready to hand out",
           warnings ? textf(", with %d warning%s", warnings, warnings == 1 ? "" : "s") : "");
    return failures ? EXIT_WRONG : EXIT_AGREES;
}

const command test_command = {"test",
                              "FOLDER",
                              "try an exercise of your own before students see it",
                              1,
                              1,
                              false,
                              {machine_flags},
                              "  labgrade test ./smoothing\n",
                              run_test};
