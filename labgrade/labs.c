#include "labs.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "plan.h"
#include "settings.h"

graded_lab graded_labs[MOST_LABS];
int graded_lab_count;

static const char *text_of(const graded_lab *lab, const char *key) {
    const setting_line *const *found = settings_for(lab, NO_VARIANT, key);
    return *found ? (*found)->value : NULL;
}

static const char *required_text(const graded_lab *lab, const char *path, const char *key) {
    const char *text = text_of(lab, key);
    if (!text) die(EXIT_BAD_INPUT, "%s: the setting '%s' is missing.", path, key);
    return text;
}

/* The position of the setting's value in `words`. The first is the default. */
static int choice_of(const graded_lab *lab, const char *key, const char *const *words) {
    const setting_line *line = *settings_for(lab, NO_VARIANT, key);
    for (int i = 0; words[i]; i++)
        if (!line || strcmp(line->value, words[i]) == 0) return i;
    refuse_setting(line, textf("%s cannot be '%s'", key, format_excerpt(line->value).text));
}

static void read_variants(graded_lab *lab) {
    const setting_line *line = *settings_for(lab, NO_VARIANT, "variants");
    lab->first_variant = lab->last_variant = NO_VARIANT;
    if (!line) return;
    uint32_t variants = parse_variants(line->value);
    if (!variants) refuse_setting(line, "variants must be a range, such as 1-25");
    lab->first_variant = __builtin_ctz(variants);
    lab->last_variant = 31 - __builtin_clz(variants);
}

static graded_lab read_lab(const char *path, const char *name) {
    enum { SEEDED, FIXED, NONE };
    graded_lab lab = {.name = name, .rubric = ""};
    lab.lines = read_settings(path, &lab.line_count);
    lab.title = required_text(&lab, path, "title");
    lab.duty = required_text(&lab, path, "task");
    lab.result = required_text(&lab, path, "result");
    lab.key_rung = required_text(&lab, path, "key_rung");
    read_variants(&lab);
    int inputs = choice_of(&lab, "inputs", WORDS("seeded", "fixed", "none"));
    lab.has_inputs = inputs != NONE, lab.has_seeded_result = inputs == SEEDED;
    lab.reads_patterns = choice_of(&lab, "result_holds", WORDS("numbers", "anything"));
    lab.result_flags = text_of(&lab, "result_flags");
    lab.quick_verify = text_of(&lab, "quick_verify");
    lab.exact_verify = text_of(&lab, "exact_verify");
    lab.timed_rungs = text_of(&lab, "timed_rungs");
    for (const setting_line *const *line = settings_for(&lab, NO_VARIANT, "rubric"); *line; line++)
        lab.rubric = textf("%s%s\n", lab.rubric, (*line)->value);
    required_text(&lab, path, "trial");
    required_text(&lab, path, "measured");
    check_plans(&lab);
    return lab;
}

void load_labs(void) {
    const char *folder = suite_file("libexec/labgrade");
    struct dirent **found;
    int count = scandir(folder, &found, NULL, alphasort);
    if (count < 0) die(EXIT_CANNOT, "cannot read %s: %s.", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *file = ((struct dirent *)arena_keep(found[i]))->d_name;
        if (!has_extension(file, ".txt")) continue;
        if (graded_lab_count == MOST_LABS)
            die(EXIT_BAD_INPUT, "%s holds over %d labs.", folder, MOST_LABS);
        graded_labs[graded_lab_count++] =
            read_lab(textf("%s/%s", folder, file), textf("%.*s", (int)strcspn(file, "."), file));
    }
    free(found);
}

const graded_lab *find_lab(const char *name) {
    const char *names = "";
    for (int i = 0; i < graded_lab_count; i++) {
        if (strcmp(name, graded_labs[i].name) == 0) return &graded_labs[i];
        const char *joint = i + 1 < graded_lab_count ? ", " : " or ";
        names = textf("%s%s%s", names, i ? joint : "", graded_labs[i].name);
    }
    die(EXIT_BAD_INPUT, "'%s' is not a lab that is graded. Choose %s.", format_excerpt(name).text,
        names);
}

const char *describe_task(const lab_task *task) {
    return textf("%sseed %" PRIu64,
                 task->variant == NO_VARIANT ? "" : textf("variant %d, ", task->variant),
                 task->seed);
}
