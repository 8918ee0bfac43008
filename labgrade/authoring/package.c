#include "package.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "../check/files.h"
#include "../check/gather.h"
#include "../check/source_text.h"
#include "../exercise/exercise.h"
#include "../scratch.h"
#include "outfile.h"
#include "starter.h"
#include "whole_file.h"

enum { TELLING_LINE = 12 }; /* shorter ones, such as a barrier, are in every kernel */

void pack(package *into, packed_file file) {
    for (size_t i = 0; i < into->count; i++)
        if (strcmp(into->files[i].name, file.name) == 0) return;
    into->files = array_grow(into->files, into->count, sizeof file);
    into->files[into->count++] = file;
}

void pack_text(package *into, const char *name, const char *text) {
    pack(into, (packed_file){name, text, strlen(text)});
}

void pack_file(package *into, const char *name, const char *path) {
    packed_file file = {.name = name};
    file.bytes = arena_keep(read_whole(path, &file.size));
    pack(into, file);
}

static void pack_matches(package *into, const char *folder, const char *pattern,
                         const char *prefix) {
    const char *escaped = "";
    for (const char *c = folder; *c; c++)
        escaped = textf("%s%s%c", escaped, *c == '/' ? "" : "\\", *c);
    glob_t found = {0};
    glob(textf("%s/%s", escaped, pattern), GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        pack_file(into, textf("%s%s", prefix, found.gl_pathv[i] + strlen(folder) + 1),
                  found.gl_pathv[i]);
    globfree(&found);
}

/* A source and what it includes, each without its marked lines. */
static void pack_source(package *into, const char *path, const char *prefix) {
    handed_files all = gather_files(WORDS(path));
    for (const handed_file *file = all.files; file < all.files + all.count; file++) {
        if (strncmp(file->name, "../", 3) == 0)
            die(EXIT_BAD_INPUT, "%s includes %s. Keep an exercise's files in its own folder.", path,
                file->name);
        pack_text(into, textf("%s%s", prefix, file->name), cut_solution(file->path).kept);
    }
}

package starter_files(const graded_lab *lab) {
    package files = {0};
    pack_source(&files, model_path(lab), "");
    return files;
}

outcome check_package(const lab_task *task, const check_setup *setup, package files) {
    handed_file *handed = arena_keep(host_alloc(files.count, sizeof *handed));
    for (size_t i = 0; i < files.count; i++) {
        handed[i] = (handed_file){textf("%s/handed%zu", setup->scratch, i), files.files[i].name};
        write_whole(handed[i].path, files.files[i].bytes, files.files[i].size);
    }
    return check_submission(task, setup, (handed_files){handed, files.count});
}

/* A recorded trial cannot draw its numbers afresh. */
static const char *without_ranges(const graded_lab *lab, const char *trial) {
    const char *fixed = "";
    for (const char *const *word = parts_of(trial, " \t"); *word; word += 2) {
        const char *value = word[1];
        if (*value == '{') {
            double low = strtod(value + 1, NULL), high = strtod(strchr(value, ':') + 1, NULL);
            bool is_whole = find_parameter(lab->signature, *word + 2)->role == ROLE_WHOLE;
            value = textf("%.*f", is_whole ? 0 : 4, low + 0.618 * (high - low));
        }
        fixed = textf("%s%s%s %s", fixed, *fixed ? " " : "", *word, value);
    }
    return fixed;
}

static void record_trial(const lab_task *task, const char *trial, const char *folder) {
    process_plan plan = judge_plan(task, nine_digits(hash_text(HASH_START, trial)));
    words_split(&plan.command, trial);
    words_add_all(&plan.command, WORDS("--record", folder));
    require_verdict(judge_run(plan));
}

/* The settings of one variant. Without the reference, its trials are recorded into `cases`, but
 * for those that would be too large. */
static const char *student_s_settings(const graded_lab *lab, int variant, const char *cases) {
    const char *parts[] = {"", ""};
    for (const setting_line *line = lab->lines; line < lab->lines + lab->line_count; line++) {
        const char *key = line->key, *value = line->value;
        bool is_recorded =
            !lab->hands_out_reference && is_trial_key(key) && strcmp(key, "size") != 0;
        if (strcmp(key, "hidden") == 0 || (line->variants && !(line->variants >> variant & 1)) ||
            (is_recorded && strstr(" large launched timed ", textf(" %s ", key))))
            continue;
        if (strcmp(key, "variants") == 0) value = textf("%d", variant);
        if (is_recorded)
            record_trial(&(lab_task){lab, .variant = variant}, value = without_ranges(lab, value),
                         cases);
        parts[line->variants != 0] = textf("%s%s = %s\n", parts[line->variants != 0], key, value);
    }
    return *parts[1] ? textf("%s\n[variants %d]\n%s", parts[0], variant, parts[1]) : parts[0];
}

static package make_for_student(const graded_lab *lab, int variant, const char *folder) {
    package made = starter_files(lab);
    pack_matches(&made, lab->folder, "{,*/}*.{png,jpg,svg}", "");
    const char *records = textf("%s/%s%d", private_folder(), lab->name, variant);
    make_folders(textf("%s/cases", records));
    pack_text(&made, textf("%s/settings.txt", folder),
              student_s_settings(lab, variant, textf("%s/cases", records)));
    pack_matches(&made, records, "cases/*.case", textf("%s/", folder));
    if (lab->hands_out_reference)
        pack_source(&made, exercise_file(lab, "reference.c"), textf("%s/", folder));
    else
        pack_text(&made, textf("%s/reference.c", folder),
                  textf("/* Its answers are in cases/. */\nvoid reference(%s);\n",
                        list_parameters(lab->signature, false)));
    return made;
}

void pack_for_student(package *into, const graded_lab *lab, int variant, const char *folder) {
    static package made[MOST_LABS][COURSE_VARIANTS + 2];
    package *own = &made[lab - graded_labs][variant + 1];
    if (!own->count) *own = make_for_student(lab, variant, folder);
    for (size_t i = 0; i < own->count; i++) pack(into, own->files[i]);
}

void pack_for_grader(package *into, const graded_lab *lab, const char *folder) {
    const char *prefix = textf("%s/", folder);
    pack_file(into, textf("%ssettings.txt", prefix), lab->settings_path);
    handed_files reference = gather_files(WORDS(exercise_file(lab, "reference.c")));
    for (const handed_file *file = reference.files; file < reference.files + reference.count;
         file++)
        pack_file(into, textf("%s%s", prefix, file->name), file->path);
    pack_source(into, model_path(lab), prefix);
}

static const char *without_spaces(const char *text) {
    char *bare = textf("%s", text), *to = bare;
    for (; *text; text++)
        if (!strchr(" \t\r\n", *text)) *to++ = *text;
    return *to = '\0', bare;
}

/* Whether the text holds most of the lines that were cut. */
static bool holds_the_cut(const char *text, const char *cut) {
    const char *bare = without_spaces(text);
    int lines = 0, found = 0;
    for (const char *const *line = parts_of(without_comments(cut), "\n"); *line; line++) {
        const char *code = without_spaces(*line);
        if (strlen(code) >= TELLING_LINE) lines++, found += strstr(bare, code) != NULL;
    }
    return found && 4 * found >= 3 * lines;
}

static bool holds_trial(const char *text, const char *trial) {
    for (const char *at = text; (at = strstr(at, trial)); at++)
        if (!strspn(at + strlen(trial), "0123456789")) return true;
    return false;
}

const char *find_leak(const graded_lab *lab) {
    const char *cut = "";
    handed_files model = gather_files(WORDS(model_path(lab)));
    for (size_t i = 0; i < model.count; i++)
        cut = textf("%s%s", cut, cut_solution(model.files[i].path).cut);
    if (!*without_spaces(without_comments(cut)))
        return "solution.cu marks no line to cut, so the starter would be the model itself. Put "
               "// BEGIN SOLUTION and // END SOLUTION around what students are to write";
    if (exists(exercise_file(lab, "starter.cu")))
        return "the folder has a starter.cu, which might hold a solution. Remove it: the starter "
               "is "
               "made from solution.cu";
    package shown = starter_files(lab);
    if (exists(exercise_file(lab, "README.md")))
        pack_file(&shown, "README.md", exercise_file(lab, "README.md"));
    if (lab->hands_out_reference) pack_source(&shown, exercise_file(lab, "reference.c"), "");
    for (const packed_file *file = shown.files; file < shown.files + shown.count; file++) {
        /* A plain C reference may share its arithmetic with a short kernel. */
        bool is_plain_c = has_extension(file->name, ".c") && !strstr(file->bytes, "__global__");
        if (!is_plain_c && holds_the_cut(file->bytes, cut))
            return textf("%s still holds the lines that are cut from the model", file->name);
        for (const setting_line *line = lab->lines; line < lab->lines + lab->line_count; line++)
            if (strcmp(line->key, "hidden") == 0 && holds_trial(file->bytes, line->value))
                return textf("%s holds the hidden trial of %s:%d", file->name, line->path,
                             line->number);
    }
    return NULL;
}
