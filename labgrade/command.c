#include "command.h"

#include <stdlib.h>
#include <string.h>

static const flag_spec help_flags[] = {{"help", NULL, "Show this"}, {0}};

const flag_spec task_flags[] = {
    {"variant", "N", "A row of the lab's table (default: the first)"},
    {"seed", "S", "Of the inputs that a result file is made from (default 1)"},
    {0}};

const flag_spec machine_flags[] = {
    {"backend", "auto|gpu|emu", "auto is the GPU, or else the emulator; gpu never falls back"},
    {"device", "I", "Which GPU (default 0)"},
    {"no-sandbox", NULL, "Run solutions without bubblewrap. They can then read your files"},
    {0}};

static bool takes_next_word(const flag_spec *const *tables, const char *word) {
    for (; *tables; tables++)
        for (const flag_spec *flag = *tables; flag->name; flag++)
            if (strncmp(word, "--", 2) == 0 && strcmp(word + 2, flag->name) == 0)
                return flag->value != NULL;
    return false;
}

static _Noreturn void print_help(const command *which, const flag_spec *const *tables) {
    printf("labgrade %s: %s\n\nUsage: labgrade %s %s [flags]%s\n\n", which->name, which->purpose,
           which->name, which->operands, which->passes_flags_on ? " [-- FLAGS FOR THE LAB]" : "");
    for (; *tables; tables++) flags_print_help(stdout, *tables);
    printf("\nExamples:\n%s", which->examples);
    flush_stdout();
    exit(EXIT_AGREES);
}

command_line read_command_line(const command *which, int argc, char **argv) {
    const flag_spec *tables[6] = {0};
    int table_count = 0, operands = 0;
    while (table_count < 4 && which->flags[table_count])
        tables[table_count] = which->flags[table_count], table_count++;
    tables[table_count] = help_flags;

    static command_line line;
    word_list flags = {0};
    words_add(&flags, argv[0]);
    for (int i = 1; i < argc; i++) {
        if (line.lab_flags) {
            line.lab_flags = textf("%s%s%s", line.lab_flags, *line.lab_flags ? " " : "", argv[i]);
        } else if (which->passes_flags_on && strcmp(argv[i], "--") == 0) {
            line.lab_flags = "";
        } else if (argv[i][0] != '-' && operands < which->most_operands) {
            line.operands[operands++] = argv[i];
        } else {
            words_add(&flags, argv[i]);
            if (takes_next_word(tables, argv[i]) && i + 1 < argc) words_add(&flags, argv[++i]);
        }
    }
    line.flags = flags_parse(tables, (int)flags.count, (char **)flags.words);
    free(flags.words);
    if (flag_text(&line.flags, "help")) print_help(which, tables);
    if (operands < which->least_operands)
        die(EXIT_BAD_INPUT, "%s takes %s. See labgrade %s --help.", which->name, which->operands,
            which->name);
    return line;
}

lab_task read_task(const command_line *line) {
    const graded_lab *lab = find_lab(line->operands[0]);
    lab_task task = {lab, NO_VARIANT, flag_whole(&line->flags, "seed", 1, 0, UINT64_MAX), "",
                     lab->result_flags ? lab->result_flags : ""};
    if (lab->first_variant != NO_VARIANT)
        task.variant = (int)flag_whole(&line->flags, "variant", (uint64_t)lab->first_variant,
                                       (uint64_t)lab->first_variant, (uint64_t)lab->last_variant);
    else if (flag_text(&line->flags, "variant"))
        die(EXIT_BAD_INPUT, "%s has no variants. Leave --variant out.", lab->name);
    if (line->lab_flags && *line->lab_flags)
        task.source_flags = task.result_flags = line->lab_flags;
    return task;
}

check_setup read_setup(const command_line *line, bool needs_device) {
    enum { AUTO, GPU, EMULATOR };
    int backend = flag_choice(&line->flags, "backend", WORDS("auto", "gpu", "emu"), AUTO);
    check_setup setup = {.box.uses_bubblewrap = !flag_text(&line->flags, "no-sandbox"),
                         .device = (int)flag_whole(&line->flags, "device", 0, 0, 1023),
                         .seconds = USUAL_SECONDS,
                         .memory_mib = USUAL_MEMORY_MIB};
    if (backend == EMULATOR || !needs_device) return setup;
    setup.card = find_gpu(setup.device);
    if (setup.card.is_there) return setup;
    if (backend == GPU) die(EXIT_CANNOT, "no usable GPU: %s.", setup.card.why_not);
    notice("using the CPU emulator, because %s.", setup.card.why_not);
    return setup;
}
