/* The commands that a student needs. */
#include <string.h>
#include <sys/stat.h>

#include "../command.h"
#include "../scratch.h"
#include "verdict.h"

static const flag_spec check_flags[] = {
    {"seconds", "S", "The limit for each trial of a solution (default 10)"},
    {"memory", "MIB", "The limit of its memory on the host (default 512)"},
    {"json", NULL, "Print one JSON object, and nothing else"},
    {0}};

static int run_check(const command_line *line) {
    lab_task task = read_task(line);
    const char *given = line->operands[1], *path = full_path(given, EXIT_BAD_INPUT),
               *name = printable(base_name(given));
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode))
        die(EXIT_BAD_INPUT, "%s is not a file. Name a .cu file or a result.", printable(given));
    check_setup setup = read_setup(line, is_source(given));
    setup.seconds = flag_positive(&line->flags, "seconds", setup.seconds);
    setup.memory_mib = flag_positive(&line->flags, "memory", setup.memory_mib);
    setup.scratch = make_scratch(NULL);
    const char *obstacle =
        is_source(given) && setup.box.uses_bubblewrap ? sandbox_obstacle() : NULL;
    if (obstacle) {
        notice("running without a sandbox, because %s.", obstacle);
        setup.box.uses_bubblewrap = false;
    }

    if (is_source(given) &&
        (strstr(task.source_flags, "--size") || strstr(task.source_flags, "--generations")))
        notice("the trials of a source choose their own sizes and generations.");
    outcome result = check_submission(&task, &setup, (handed_files){&(handed_file){path, name}, 1});
    if (flag_text(&line->flags, "json")) {
        put_outcome_json(stdout, &task, &result, USUAL_WEIGHTS);
        putchar('\n');
    } else {
        printf("%s for %s%s\n", name, task.lab->name,
               task.variant == NO_VARIANT ? "" : textf(", variant %d", task.variant));
        print_outcome(stdout, &result, USUAL_WEIGHTS);
    }
    if (result.needs_gpu) die(EXIT_CANNOT, "%s can be checked only on a GPU.", name);
    return outcome_passed(&result) ? EXIT_AGREES : EXIT_WRONG;
}

const command check_command = {
    "check",
    "LAB FILE",
    "check a solution.cu, or a result file from your own program",
    2,
    2,
    true,
    {task_flags, check_flags, machine_flags},
    "  labgrade check lab4_tiled solution.cu --variant 7\n"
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
