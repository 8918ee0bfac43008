#include "labs.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "check/gather.h"
#include "exercise/exercise.h"
#include "plan.h"

graded_lab graded_labs[MOST_LABS];
int graded_lab_count;

static const double USUAL_TOLERANCE = 1e-4;

static const char *text_of(const graded_lab *lab, const char *key, const char *otherwise) {
    const setting_line *line = *settings_for(lab, NO_VARIANT, key);
    return line ? line->value : otherwise;
}

/* The position of the setting's value in `words`. The first is the default. */
static int choice_of(const graded_lab *lab, const char *key, const char *const *words) {
    const setting_line *line = *settings_for(lab, NO_VARIANT, key);
    const char *all = "";
    for (int i = 0; words[i]; i++) {
        if (!line || strcmp(line->value, words[i]) == 0) return i;
        all = textf("%s%s%s", all, i ? " or " : "", words[i]);
    }
    refuse_setting(line,
                   textf("%s must be %s, not '%s'", key, all, format_excerpt(line->value).text));
}

static void read_variants(graded_lab *lab) {
    const setting_line *line = *settings_for(lab, NO_VARIANT, "variants");
    lab->first_variant = lab->last_variant = NO_VARIANT;
    if (!line) return;
    uint32_t variants = parse_variants(line->value);
    if (!variants || (variants + (variants & -variants)) & variants)
        refuse_setting(line, "variants must be a range within 1-25, such as 1-4");
    lab->first_variant = __builtin_ctz(variants);
    lab->last_variant = 31 - __builtin_clz(variants);
}

/* These have the names and the bounds that they have in a rubric. */
static void read_weights(graded_lab *lab) {
    static const struct {
        const char *key;
        double least, most;
    } weights[] = {{"correct", 0.01, 1e6}, {"checker", 0, 1e6},      {"speed", 0, 1e6},
                   {"partial", 0, 100},    {"wrong_method", 0, 100}, {"result_file", 0, 1e6},
                   {"seconds", 0.1, 3600}, {"memory", 256, 1e6}};
    for (size_t i = 0; i < sizeof weights / sizeof *weights; i++) {
        const setting_line *line = *settings_for(lab, NO_VARIANT, weights[i].key);
        if (!line) continue;
        setting_number(line, line->value, weights[i].least, weights[i].most);
        lab->rubric = textf("%s%s = %s\n", lab->rubric, line->key, line->value);
    }
}

double lab_weight(const graded_lab *lab, const char *key, double otherwise) {
    return text_of(lab, key, NULL) ? strtod(text_of(lab, key, NULL), NULL) : otherwise;
}

static void read_built_in(graded_lab *lab) {
    enum { SEEDED, FIXED, NONE };
    lab->duty = required_setting(lab, "task")->value;
    lab->result = required_setting(lab, "result")->value;
    lab->key_rung = required_setting(lab, "key_rung")->value;
    int inputs = choice_of(lab, "inputs", WORDS("seeded", "fixed", "none"));
    lab->has_inputs = inputs != NONE, lab->has_seeded_result = inputs == SEEDED;
    lab->reads_patterns = choice_of(lab, "result_holds", WORDS("numbers", "anything"));
    lab->result_flags = text_of(lab, "result_flags", NULL);
    lab->quick_verify = text_of(lab, "quick_verify", NULL);
    lab->exact_verify = text_of(lab, "exact_verify", NULL);
    lab->timed_rungs = text_of(lab, "timed_rungs", NULL);
    lab->size_flag = text_of(lab, "size_flag", "--size");
    lab->window_package = text_of(lab, "window", NULL);
    required_setting(lab, "trial");
    required_setting(lab, "measured");
}

static void read_exercise(graded_lab *lab) {
    complete_exercise(lab);
    setting_line size = *required_setting(lab, "size");
    lab->duty = text_of(lab, "task", "");
    lab->result = text_of(lab, "result", textf("the output for `%s`", size.value));
    lab->key_rung = "reference";
    lab->has_inputs = lab->has_seeded_result = lab->signature->of_role[ROLE_INPUT] > 0;
    lab->hands_out_reference = choice_of(lab, "reference", WORDS("withheld", "given"));
    const setting_line *line = *settings_for(lab, NO_VARIANT, "tolerance");
    lab->tolerance = line ? setting_number(line, line->value, 0, 1) : USUAL_TOLERANCE;
    if (lab_weight(lab, "result_file", 0) > 0 &&
        (!lab->hands_out_reference || lab->signature->of_role[ROLE_OUTPUT] > 1))
        refuse_setting(required_setting(lab, "result_file"),
                       "a result file needs 'reference = given', and an exercise with one output");
    if (lab_weight(lab, "speed", 0) > 0 && !text_of(lab, "timed", NULL) && lab->signature->has_body)
        add_setting(lab, size, "timed", size.value);
    lab->rubric = "speed = 0\nspeed_rung = model\nresult_file = 0\n";
    if (!text_of(lab, "correct", NULL) && !text_of(lab, "speed", NULL))
        add_setting(lab, size, "correct", "80");
}

static graded_lab *next_lab(const char *name, const char *folder) {
    if (graded_lab_count == MOST_LABS)
        die(EXIT_BAD_INPUT, "labgrade can hold up to %d labs and exercises.", MOST_LABS);
    graded_labs[graded_lab_count] = (graded_lab){.name = name, .folder = folder, .rubric = ""};
    return &graded_labs[graded_lab_count++];
}

static const graded_lab *read_lab(const char *path, const char *name, const char *folder) {
    graded_lab *lab = next_lab(name, folder);
    read_settings(lab, path);
    lab->title = required_setting(lab, "title")->value;
    read_variants(lab);
    if (folder) read_exercise(lab);
    else read_built_in(lab);
    read_weights(lab);
    check_plans(lab);
    return lab;
}

void load_labs(void) {
    const char *folder = suite_file("libexec/labgrade");
    struct dirent **found;
    int count = scandir(folder, &found, NULL, alphasort);
    if (count < 0) die(EXIT_CANNOT, "cannot read %s: %s.", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *file = ((struct dirent *)arena_keep(found[i]))->d_name;
        if (has_extension(file, ".txt"))
            read_lab(textf("%s/%s", folder, file), textf("%.*s", (int)strcspn(file, "."), file),
                     NULL);
    }
    free(found);
}

const graded_lab *known_lab(const char *name) {
    for (int i = 0; i < graded_lab_count; i++)
        if (strcmp(name, graded_labs[i].name) == 0) return &graded_labs[i];
    return NULL;
}

void check_exercise_name(const char *name) {
    if (!*name || *name == '-' || strcmp(name, "all") == 0 ||
        name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-")])
        die(EXIT_BAD_INPUT, "'%s' cannot name an exercise. Use Latin letters, digits, _ and -.",
            format_excerpt(name).text);
    if (known_lab(name))
        die(EXIT_BAD_INPUT, "'%s' is the name of another lab or exercise. Rename the folder.",
            name);
}

static const graded_lab *open_exercise(const char *given) {
    const char *folder = full_path(given, EXIT_BAD_INPUT), *name = base_name(folder);
    const graded_lab *known = known_lab(name);
    if (known && known->folder && strcmp(known->folder, folder) == 0) return known;
    check_exercise_name(name);
    const char *joint = given[strlen(given) - 1] == '/' ? "" : "/";
    return read_lab(printable(textf("%s%ssettings.txt", given, joint)), name, folder);
}

void add_absent_exercise(const char *name, const char *folder) {
    graded_lab *lab = next_lab(name, folder);
    lab->is_absent = true, lab->title = name;
    lab->first_variant = NO_VARIANT, lab->last_variant = COURSE_VARIANTS;
}

const graded_lab *find_lab(const char *name) {
    const graded_lab *known = known_lab(name);
    if (known) return known;
    if (*name && exists(textf("%s/settings.txt", name))) return open_exercise(name);
    const char *names = "";
    for (int i = 0; i < graded_lab_count; i++) names = textf("%s%s, ", names, graded_labs[i].name);
    die(EXIT_BAD_INPUT,
        "'%s' is not a lab that is graded. Choose %sor the folder of an exercise, with its "
        "settings.txt.",
        format_excerpt(name).text, names);
}

uint64_t hash_lab(uint64_t hash, const graded_lab *lab) {
    hash = hash_file(hash, lab->settings_path);
    if (!lab->folder) return hash_file(hash, suite_file(textf("libexec/%s.emu", lab->name)));
    for (const char *const *name = WORDS("reference.c", "solution.cu"); *name; name++) {
        const char *path = exercise_file(lab, *name);
        handed_files files = exists(path) ? gather_files(WORDS(path)) : (handed_files){0};
        for (size_t i = 0; i < files.count; i++) hash = hash_file(hash, files.files[i].path);
    }
    return hash;
}

const char *describe_task(const lab_task *task) {
    return textf("%sseed %" PRIu64,
                 task->variant == NO_VARIANT ? "" : textf("variant %d, ", task->variant),
                 task->seed);
}
