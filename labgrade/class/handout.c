/* labgrade handout: a folder in which a student solves and checks one lab. */
#include <inttypes.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../authoring/package.h"
#include "../authoring/starter.h"
#include "../check/source_text.h"
#include "../command.h"
#include "../exercise/exercise.h"
#include "../scratch.h"
#include "attempts.h"
#include "enrol.h"
#include "outfile.h"
#include "rubric.h"
#include "sheet.h"
#include "whole_file.h"

/* Where a handout of an exercise keeps what judges it. */
static const char *task_folder(const graded_lab *lab) { return textf(".task/%s", lab->name); }

/* Quoted for the shell and then for make, after a space. */
static const char *for_make(const char *word) {
    const char *text = " ";
    for (const char *c = shell_word(word); *c; c++)
        text = textf(*c == '$' ? "%s$%c" : *c == '#' ? "%s\\%c" : "%s%c", text, *c);
    return text;
}

static const char *for_recipe(const char *flags) {
    const char *text = "";
    for (const char *const *word = parts_of(flags, " \t"); *word; word++)
        text = textf("%s%s", text, for_make(*word));
    return text;
}

/* The pack bears the student's handle, by which labgrade grade knows whose it is. */
static void put_makefile(FILE *out, const lab_task *task, const rubric *rules, const student *who) {
    size_t size;
    fprintf(
        out,
        "# README.md says what each of make check, run, debug, profile, report and submit does.\n"
        "# MORE=kernels.cu adds a source, FILE=result.txt checks a result file, and BACKEND=emu "
        "uses the\n"
        "# emulator even if there is a GPU. make clean removes what was built.\n\n"
        "LAB := %s\nTASK :=%s --seed %" PRIu64 "\nLIMITS := --seconds %g --memory %g\n"
        "WEIGHTS := %g,%g,%g,%g\nSOURCE_FLAGS :=%s\nRESULT_FLAGS :=%s\n"
        "STUDENT :=%s\nPACK := %s%s%s.tar.gz\n%s",
        task->lab->folder ? task_folder(task->lab) : task->lab->name,
        task->variant == NO_VARIANT ? "" : textf(" --variant %d", task->variant), task->seed,
        rules->seconds, rules->memory, rules->correct, rules->checker, rules->partial,
        rules->wrong_method, for_recipe(task->source_flags), for_recipe(task->result_flags),
        who ? for_make(textf("--name=%s", who->field[FIELD_NAME])) : "", who ? who->handle : "",
        who ? "_" : "", task->lab->name,
        (char *)arena_keep(read_whole(suite_file("libexec/labgrade/handout.mk"), &size)));
}

static bool holds(const char *path, const packed_file *file) {
    size_t size;
    char *bytes = read_whole(path, &size);
    bool is_same = size == file->size && memcmp(bytes, file->bytes, size) == 0;
    free(bytes);
    return is_same;
}

static const char *heading_of(const lab_task *task) {
    const char *macros = "";
    for (const char *const *macro = variant_macros(task->lab, task->variant); *macro; macro++)
        macros = textf("%s %s", macros, *macro);
    return textf("/* %s%s.\n * README.md has the task, and `make check` checks this file.%s%s */\n",
                 task->lab->title,
                 task->variant == NO_VARIANT ? "" : textf(", variant %d", task->variant),
                 *macros ? "\n * The check defines these macros for you:" : "", macros);
}

static package list_files(const lab_task *task, const rubric *rules, const student *who) {
    package files = {0};
    char *text;
    size_t size;
    FILE *out = text_open(&text, &size);
    put_task_sheet(out, task, who ? who->field[FIELD_NAME] : NULL, rules);
    text_close(out);
    pack_text(&files, "README.md", arena_keep(text));
    put_makefile(out = text_open(&text, &size), task, rules, who);
    text_close(out);
    pack_text(&files, "Makefile", arena_keep(text));
    put_questions(out = text_open(&text, &size), task->lab);
    text_close(out);
    pack_text(&files, "answers.md", arena_keep(text));
    pack_text(&files, "solution.cu", textf("%s%s", heading_of(task), starter_body(task->lab)));
    static package kit;
    if (!kit.count) pack_file(&kit, "kit.tar.gz", suite_file("libexec/labgrade/kit.tar.gz"));
    pack(&files, *kit.files);
    if (task->lab->folder)
        pack_for_student(&files, task->lab, task->variant, task_folder(task->lab));
    return files;
}

/* Writes only what is not there yet. Returns whether a solution.cu was. */
static bool write_handout(const char *folder, const lab_task *task, const rubric *rules,
                          const student *who) {
    static const char *last_kit; /* a class's handouts share one on the disk, where it has links */
    const char *solution = textf("%s/solution.cu", folder);
    bool had_solution = exists(solution);
    if (task->lab->folder && had_solution &&
        hash_file(0, solution) == hash_file(0, model_path(task->lab)))
        die(EXIT_BAD_INPUT, "%s is the model solution, so no handout is written there.", solution);
    package files = list_files(task, rules, who);
    for (const packed_file *file = files.files; file < files.files + files.count; file++) {
        const char *path = textf("%s/%s", folder, file->name);
        if (!exists(path)) {
            make_folders(textf("%.*s", (int)(base_name(path) - path), path));
            bool is_kit = strcmp(file->name, "kit.tar.gz") == 0;
            if (is_kit && last_kit && link(last_kit, path) == 0) continue;
            if (is_kit) last_kit = path;
            FILE *out = outfile_open(path);
            fwrite(file->bytes, 1, file->size, out);
            outfile_close(out);
        } else if (strcmp(path, solution) != 0 && strcmp(file->name, "answers.md") != 0 &&
                   !holds(path, file)) {
            notice("kept %s, which differs from this handout's. Remove it to get the new one.",
                   path);
        }
    }
    outfile_commit();
    return had_solution;
}

/* A blank starter has neither a subscript, a branch nor a loop, and no solution does without. */
static bool is_blank(const char *starter) {
    regex_t work;
    if (regcomp(&work, "\\[|\\<(if|for|while|switch)\\>", REG_EXTENDED | REG_NOSUB) != 0)
        die(EXIT_CANNOT, "out of memory.");
    bool has_work = regexec(&work, without_comments(starter), 0, NULL, 0) == 0;
    regfree(&work);
    return !has_work;
}

/* The suite invites solving a lab in its starter.cu, and every handout's kit carries all of them.
 */
static void refuse_solved_starters(void) {
    for (const graded_lab *lab = graded_labs; lab < graded_labs + graded_lab_count; lab++)
        if (!lab->folder && exists(suite_path(textf("libexec/labgrade/%s.cu", lab->name))) &&
            !is_blank(starter_body(lab)))
            die(EXIT_BAD_INPUT,
                "%s/starter.cu has been edited, and every handout would hold it.\nKeep your "
                "solution elsewhere, restore that file, and run make.",
                lab->name);
}

static void refuse_a_leak(const graded_lab *lab, const char *output) {
    if (!lab->folder) return;
    const char *leak = find_leak(lab),
               *place = exists(output) ? full_path(output, EXIT_BAD_INPUT) : NULL;
    if (place && strncmp(textf("%s/", lab->folder), textf("%s/", place), strlen(place) + 1) == 0)
        leak = textf("%s holds the exercise itself. Use another --output", printable(output));
    static check_setup setup = {.seconds = USUAL_SECONDS, .memory_mib = USUAL_MEMORY_MIB};
    if (!setup.scratch) setup.scratch = make_scratch(NULL);
    if (!leak &&
        check_package(&(lab_task){lab, lab->first_variant, 1, "", ""}, &setup, starter_files(lab))
                .stages[STAGE_RESULTS]
                .state == PASSED)
        leak = "its starter is right already. Mark more of solution.cu as the solution";
    if (leak) die(EXIT_BAD_INPUT, "no handout of %s is written, because %s.", lab->name, leak);
}

static void hand_out_course(const command_line *line, const char *output) {
    flags_exclude(&line->flags, "course", "variant seed");
    const graded_lab *only =
        line->operands[0] ? find_lab_of(course_folder(&line->flags), line->operands[0]) : NULL;
    if (only) refuse_a_leak(only, output);
    course class = load_course_with(course_folder(&line->flags), only);
    for (int i = 0; i < graded_lab_count && !only; i++)
        if (!graded_labs[i].is_absent) refuse_a_leak(&graded_labs[i], output);
    size_t count = 0, kept = 0;
    for (const graded_lab *lab = graded_labs; lab < graded_labs + graded_lab_count; lab++) {
        if ((only && lab != only) || lab->is_absent) continue;
        rubric rules = read_rubric(class.folder, lab);
        for (const student *who = class.students; who < class.students + class.count; who++) {
            if (who->has_left) continue;
            lab_task task = task_of(who, lab, &rules);
            kept += write_handout(textf("%s/%s/%s", output, who->handle, lab->name), &task, &rules,
                                  who);
            count++;
        }
    }
    printf("%zu handout%s in %s/HANDLE/LAB.%s\n", count, count == 1 ? " is" : "s are", output,
           kept ? textf(" %zu had a solution.cu already, which is kept.", kept) : "");
}

static int run_handout(const command_line *line) {
    const char *output = flag_text(&line->flags, "output");
    if (!output) die(EXIT_BAD_INPUT, "handout needs --output DIR.");
    refuse_solved_starters();
    if (flag_text(&line->flags, "course")) return hand_out_course(line, output), EXIT_AGREES;
    if (!line->operands[0]) die(EXIT_BAD_INPUT, "name a lab, or give --course for all of them.");
    lab_task task = read_task(line);
    refuse_a_leak(task.lab, output);
    rubric rules = read_rubric(NULL, task.lab);
    bool kept = write_handout(output, &task, &rules, NULL);
    printf("The handout for %s is in %s.%s Start with its README.md.\n", describe_task(&task),
           output, kept ? " Its solution.cu is kept." : "");
    return EXIT_AGREES;
}

static const flag_spec handout_flags[] = {
    {"course", "DIR", "Write one for each student of this course; without LAB, for every lab"},
    {"output", "DIR", "Where to write. No file there is replaced"},
    {0}};

const command handout_command = {
    "handout",
    "[LAB]",
    "write a folder in which a student solves and checks a lab",
    0,
    1,
    false,
    {task_flags, handout_flags},
    "  labgrade handout lab4_tiled --variant 7 --output lab4\n"
    "  labgrade handout lab4_tiled --course course --output handouts\n",
    run_handout};
