/* labgrade check and labgrade inputs. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "../scratch.h"
#include "commands.h"
#include "gather.h"
#include "verdict.h"

const flag_spec check_flags[] = {
    {"seconds", "S", "The limit for each trial of a solution (default 10)"},
    {"memory", "MIB", "The limit of its memory on the host (default 512)"},
    {"weights", "C,K,P,M",
     "The rubric's correct, checker, partial and wrong_method, for the share (default: the lab's, "
     "or else "
     "60,20,80,40)"},
    {0}};

static const flag_spec json_flags[] = {{"json", NULL, "Print one JSON object, and nothing else"},
                                       {0}};

score_weights read_weights(const lab_flags *flags, const graded_lab *lab) {
    const char *text = flag_text(flags, "weights");
    score_weights usual = USUAL_WEIGHTS;
    if (!text)
        return (score_weights){lab_weight(lab, "correct", usual.correct),
                               lab_weight(lab, "checker", usual.checker),
                               lab_weight(lab, "partial", usual.partial),
                               lab_weight(lab, "wrong_method", usual.wrong_method)};
    const char *const *parts = parts_of(text, ",");
    double values[4];
    size_t count = 0;
    for (char *end; parts[count] && count < 4; count++) {
        values[count] = strtod(parts[count], &end);
        if (*end || !(values[count] >= 0 && values[count] <= (count < 2 ? 1e6 : 100))) break;
    }
    if (count < 4 || parts[count] || values[0] == 0)
        die(EXIT_BAD_INPUT,
            "--weights takes two numbers of points and two percents, such as 60,20,80,40, not "
            "'%s'.",
            format_excerpt(text).text);
    return (score_weights){values[0], values[1], values[2], values[3]};
}

void read_limits(const command_line *line, const graded_lab *lab, check_setup *setup) {
    setup->seconds =
        flag_positive(&line->flags, "seconds", lab_weight(lab, "seconds", USUAL_SECONDS));
    setup->memory_mib =
        flag_positive(&line->flags, "memory", lab_weight(lab, "memory", USUAL_MEMORY_MIB));
}

check_setup read_own_setup(const command_line *line, const graded_lab *lab, bool runs_a_source,
                           bool may_use_gpu) {
    check_setup setup = read_setup(line, runs_a_source && may_use_gpu);
    read_limits(line, lab, &setup);
    setup.scratch = make_scratch(NULL);
    const char *obstacle = runs_a_source && setup.box.uses_bubblewrap ? sandbox_obstacle() : NULL;
    if (obstacle) {
        notice("running without a sandbox, because %s.", obstacle);
        setup.box.uses_bubblewrap = false;
    }
    return setup;
}

static void print_replay(const command_line *line, const lab_task *task, failed_case failed) {
    fputs("To replay the failed trial:\n    ", stdout);
    if (is_in_handout(line, task->lab) && !line->operands[2]) {
        printf("make run CASE=%s SEED=%" PRIu64 "%s\n", shell_word(failed.trial), failed.seed,
               failed.needs_checker ? " SANITIZE=1" : "");
        return;
    }
    printf("%s run", shell_word(program_invocation_name));
    for (const char *const *operand = line->operands; *operand; operand++)
        printf(" %s", shell_word(*operand));
    if (task->variant != NO_VARIANT) printf(" --variant %d", task->variant);
    printf(" --case=%s --seed %" PRIu64 "%s%s%s\n", shell_word(failed.trial), failed.seed,
           failed.needs_checker ? " --sanitize" : "", *task->source_flags ? " -- " : "",
           task->source_flags);
}

void print_check(const command_line *line, const lab_task *task, const char *name,
                 const outcome *result) {
    printf("%s for %s%s\n", name, task->lab->name,
           task->variant == NO_VARIANT ? "" : textf(", variant %d", task->variant));
    print_outcome(stdout, result, read_weights(&line->flags, task->lab));
    if (result->replay.trial && !result->needs_person) print_replay(line, task, result->replay);
}

static void hint_at_other_task(const lab_task *task, const char *path, stage *results) {
    const char *other = find_other_task(task, path);
    if (other) results->summary = textf("%s, but right for %s", results->summary, other);
}

static int run_check(const command_line *line) {
    lab_task task = read_remembered_task(line);
    score_weights weights = read_weights(&line->flags, task.lab);
    handed_files handed = gather_files(line->operands + 1);
    const char *name = handed.files->name;
    if (has_extension(name, ".gz") || has_extension(name, ".zip"))
        die(EXIT_BAD_INPUT, "%s is an archive. Unpack it, or give it to labgrade grade.", name);
    check_setup setup = read_own_setup(line, task.lab, is_source(name), true);
    if (is_source(name) &&
        (strstr(task.source_flags, "--size") || strstr(task.source_flags, "--generations")))
        notice("the trials of a source choose their own sizes and generations.");
    outcome result = check_submission(&task, &setup, handed);
    if (result.has_shape && !outcome_passed(&result) && !result_fits(&task, handed.files->path))
        hint_at_other_task(&task, handed.files->path, &result.stages[STAGE_RESULTS]);
    if (flag_text(&line->flags, "json")) {
        put_outcome_json(stdout, &task, &result, weights);
        putchar('\n');
    } else {
        print_check(line, &task, name, &result);
    }
    if (result.needs_gpu) die(EXIT_CANNOT, "%s can be checked only on a GPU.", name);
    return outcome_passed(&result) ? EXIT_AGREES : EXIT_WRONG;
}

const command check_command = {
    "check",
    "LAB FILE...",
    "check a solution.cu, or a result file from your own program",
    2,
    1 + MOST_HANDED_FILES,
    true,
    {task_flags, check_flags, json_flags, machine_flags},
    "  labgrade check lab4_tiled solution.cu --variant 7\n"
    "  labgrade check lab4_tiled solve.cu kernels.cu --variant 7\n"
    "  labgrade check lab4_tiled d.txt --variant 7 --seed 123456789\n"
    "  labgrade check lab6_life solution.cu --variant 21 -- --param old=11\n",
    run_check};

static const flag_spec inputs_flags[] = {{"output", "DIR", "Where to write them (default inputs)"},
                                         {0}};

static int run_inputs(const command_line *line) {
    lab_task task = read_task(line);
    const char *folder = flag_text(&line->flags, "output");
    if (!folder) folder = "inputs";
    if (!task.lab->has_inputs)
        die(EXIT_BAD_INPUT, "a result of %s is made from no inputs.", task.lab->name);
    save_inputs(&task, make_scratch(NULL), folder);
    printf("The inputs for %s are in %s, as .npy and .txt.\n", describe_task(&task), folder);
    return EXIT_AGREES;
}

const command inputs_command = {"inputs",
                                "LAB",
                                "write the inputs that a result file must be made from",
                                1,
                                1,
                                true,
                                {task_flags, inputs_flags},
                                "  labgrade inputs lab4_tiled --variant 7 --seed 123456789\n",
                                run_inputs};
