/* labgrade: assigns, hands out, checks and grades the labs. docs/labgrade.md is its manual. */
#include <locale.h>
#include <signal.h>
#include <string.h>

#include "command.h"
#include "version.h"

static const struct {
    const char *name;
    const command *command;
    bool is_internal; /* labgrade's own scripts call it */
} commands[] = {{"assign", &assign_command, false},
                {"handout", &handout_command, false},
                {"inputs", &inputs_command, false},
                {"check", &check_command, false},
                {"run", &run_command, false},
                {"report", &report_command, false},
                {"submit", &submit_command, false},
                {"grade", &grade_command, false},
                {"totals", &totals_command, false},
                {"key", &key_command, false},
                {"gradescope", &gradescope_command, false},
                {"new", &new_command, false},
                {"test", &test_command, false},
                {"autograde", &autograde_command, true},
                {"part", &part_command, true}};
enum { COMMANDS = sizeof commands / sizeof *commands };

static void print_help(void) {
    puts("labgrade: assign, hand out, check and grade the labs\n\nUsage: labgrade COMMAND ... Each "
         "has a --help.\n");
    for (int i = 0; i < COMMANDS; i++)
        if (commands[i].command && !commands[i].is_internal)
            printf("  %-11s %s\n", commands[i].name, commands[i].command->purpose);
    puts("\nLabs:");
    for (int i = 0; i < graded_lab_count; i++)
        printf("  %-14s %s\n", graded_labs[i].name, graded_labs[i].title);
    puts("The folder of an exercise, from labgrade new, works wherever a lab's name does.\n"
         "\nExit codes: 0 done, 1 the file of check fails, 2 bad flags or input, 3 this machine "
         "cannot.\n\n"
         "Examples:\n"
         "  labgrade assign roster.csv\n"
         "  labgrade handout lab4_tiled --course course --output handouts\n"
         "  labgrade check lab4_tiled solution.cu --variant 7\n"
         "  labgrade grade lab4_tiled submissions.zip\n"
         "  labgrade totals");
}

static int run(int argc, char **argv) {
    if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0)
        return print_help(), EXIT_AGREES;
    if (strcmp(argv[0], "--version") == 0) return printf("labgrade %s\n", LAB_VERSION), EXIT_AGREES;
    if (strcmp(argv[0], "reference") == 0 && argc > 1)
        return run_reference(argv[1], (const char *const *)argv + 2);
    for (int i = 0; i < COMMANDS; i++) {
        if (strcmp(argv[0], commands[i].name) != 0) continue;
        if (!commands[i].command)
            die(EXIT_CANNOT,
                "%s was left out of this build. It needs libarchive, libcsv, Jansson and uchardet; "
                "make setup installs them.",
                argv[0]);
        command_line line = read_command_line(commands[i].command, argc, argv);
        return commands[i].command->run(&line);
    }
    die(EXIT_BAD_INPUT, "there is no command '%s'. See labgrade --help.",
        format_excerpt(argv[0]).text);
}

int main(int argc, char **argv) {
    set_program_name("labgrade");
    /* For names in archives, and their case; never the user's own. */
    setlocale(LC_CTYPE, "C.UTF-8");
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (argc < 2) die(EXIT_BAD_INPUT, "name a command. See labgrade --help.");
    load_labs();
    int status = run(argc - 1, argv + 1);
    flush_stdout();
    return status;
}
