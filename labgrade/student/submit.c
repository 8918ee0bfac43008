/* labgrade submit: packs what the grader needs, and checks that pack. */
#include <stdlib.h>
#include <string.h>

#include "../check/commands.h"
#include "../check/gather.h"
#include "../check/process.h"
#include "outfile.h"

static void run_tar(const char *const *words, word_list names) {
    process_plan plan = {.limits = {60, 0x1p30, 2000}};
    words_add(&plan.command, "tar");
    words_add_all(&plan.command, words);
    words_add_all(&plan.command, names.words);
    pass_on(&plan.environment, "PATH");
    process *tar = process_start(plan);
    process_finish(tar);
    if (tar->status != 0) die(EXIT_CANNOT, "tar %s: %s", process_fate(tar), process_output(tar));
}

static int run_submit(const command_line *line) {
    lab_task task = read_remembered_task(line);
    handed_files handed = gather_files(line->operands + 1);
    const char *output = flag_text(&line->flags, "output"),
               *home = folder_of_file(line->operands[1]);
    if (!output) output = textf("%s.tar.gz", task.lab->name);
    if (!has_extension(output, ".gz") || strcmp(base_name(output), "kit.tar.gz") == 0)
        die(EXIT_BAD_INPUT, "--output %s: the name must end in .tar.gz, and not be the kit's.",
            printable(output));
    outfile_check(output);
    check_setup setup = read_own_setup(line, task.lab, is_source(handed.files->name), true);
    const char *pack = textf("%s/pack.tar.gz", setup.scratch),
               *unpacked = textf("%s/unpacked", setup.scratch);

    word_list names = {0};
    for (const handed_file *file = handed.files; file < handed.files + handed.count; file++) {
        if (strncmp(file->name, "../", 3) == 0)
            die(EXIT_BAD_INPUT, "%s lies outside this folder. Move it beside %s.", file->name,
                handed.files->name);
        words_add(&names, file->name);
    }
    for (const char *const *report = WORDS("report.html", "report.pdf"); *report; report++)
        if (exists(textf("%s%s", home, *report))) words_add(&names, *report);
    run_tar(WORDS("-czhf", pack, "--hard-dereference", "--owner=0", "--group=0", "-C", home, "--"),
            names);
    make_folders(unpacked);
    run_tar(WORDS("-xzf", pack, "-C", unpacked), (word_list){0});

    handed_file *copies = arena_keep(host_alloc(handed.count, sizeof *copies));
    for (size_t i = 0; i < handed.count; i++)
        copies[i] =
            (handed_file){textf("%s/%s", unpacked, handed.files[i].name), handed.files[i].name};
    outcome result = check_submission(&task, &setup, (handed_files){copies, handed.count});
    print_check(line, &task, handed.files->name, &result);

    copy_file(pack, output);
    outfile_commit();
    printf("\nHand in %s. It holds", output);
    for (size_t i = 0; i < names.count; i++)
        printf("%s %s", !i ? "" : i + 1 < names.count ? "," : " and", names.words[i]);
    puts(names.count > handed.count ? "." : ", and no report.");
    if (!outcome_passed(&result))
        puts("It does not pass yet, so mend it and pack it again if you can.");
    free(names.words);
    return outcome_passed(&result) ? EXIT_AGREES : EXIT_WRONG;
}

static const flag_spec submit_flags[] = {
    {"output", "FILE.tar.gz", "Where to write (default LAB.tar.gz)"}, {0}};

const command submit_command = {
    "submit",
    "LAB FILE...",
    "pack a solution with its headers and its report, and check the pack",
    2,
    1 + MOST_HANDED_FILES,
    true,
    {task_flags, submit_flags, check_flags, machine_flags},
    "  labgrade submit lab4_tiled solution.cu --variant 7\n",
    run_submit};
