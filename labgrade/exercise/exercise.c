#include "exercise.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "flags.h"

/* The usual trials. Each row gives an exercise's integers in turn, none above its own size. Only
 * one of a row is large, so that the rows suit the sides of a picture too. */
typedef int size_row[3];
static const size_row of_one_size[] = {{1}, {2}, {33}, {33}, {256}, {257}, {1025}, {4099}, {16384}},
                      of_several[] = {{1, 1, 1},     {2, 3, 5},     {33, 17, 7},
                                      {33, 17, 7},   {64, 32, 16},  {67, 35, 19},
                                      {1025, 3, 37}, {3, 1025, 33}, {64, 64, 64}};
enum { USUAL_TRIALS = 8, FIRST_CHECKED = 2, SECOND_CHECKED = 5, MEASURED = 8 };

const char *exercise_file(const graded_lab *lab, const char *name) {
    return textf("%s/%s", lab->folder, name);
}

bool parse_parameter(const char *text, double *value) {
    uint64_t whole;
    const char *whole_end = parse_whole(text, &whole);
    if (whole_end && !*whole_end) return *value = (double)whole, true;
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end && isfinite(*value);
}

static bool is_range(const char *text) {
    char *end;
    if (*text != '{' || (strtod(text + 1, &end), *end != ':')) return false;
    return strtod(end + 1, &end), strcmp(end, "}") == 0;
}

static void check_trial(const graded_lab *lab, const setting_line *line) {
    for (const char *const *word = parts_of(line->value, " \t"); *word; word += 2) {
        const parameter *set =
            strncmp(*word, "--", 2) == 0 ? find_parameter(lab->signature, *word + 2) : NULL;
        if (!set || is_array(set) || !word[1])
            refuse_setting(line,
                           textf("'%s' must be --NAME VALUE, for a number that reference takes",
                                 format_excerpt(*word).text));
        double value;
        if (strcmp(line->key, "size") != 0 && is_range(word[1])) continue;
        if (!parse_parameter(word[1], &value) || (set->role == ROLE_WHOLE && value != rint(value)))
            refuse_setting(line, textf("%s must be %s, not '%s'", set->name,
                                       set->role == ROLE_WHOLE ? "an integer" : "a number",
                                       format_excerpt(word[1]).text));
    }
}

static double own_size(const setting_line *size, const parameter *of) {
    double value = NAN;
    for (const char *const *word = parts_of(size->value, " \t"); *word; word += 2)
        if (strcmp(*word + 2, of->name) == 0) parse_parameter(word[1], &value);
    if (isnan(value)) refuse_setting(size, textf("size must give --%s too", of->name));
    return value;
}

static const char *usual_trial(const graded_lab *lab, const setting_line *size, int row) {
    const int *sizes = (lab->signature->of_role[ROLE_WHOLE] > 1 ? of_several : of_one_size)[row];
    const char *flags = "";
    EACH_PARAMETER(each, lab->signature) {
        double own = is_array(each) ? 0 : own_size(size, each);
        if (each->role == ROLE_WHOLE)
            flags = textf("%s%s--%s %.0f", flags, *flags ? " " : "", each->name,
                          fmin(own, sizes[each->slot % 3]));
    }
    return flags;
}

static void add_usual_trials(graded_lab *lab, setting_line size) {
    bool has_trials = *settings_for(lab, NO_VARIANT, "trial"),
         has_checked = *settings_for(lab, NO_VARIANT, "checked");
    for (int row = 0; row < USUAL_TRIALS; row++) {
        const char *flags = usual_trial(lab, &size, row);
        if (!has_trials) add_setting(lab, size, "trial", flags);
        if (!has_checked && (row == FIRST_CHECKED || row == SECOND_CHECKED))
            add_setting(lab, size, "checked", flags);
    }
    if (!*settings_for(lab, NO_VARIANT, "measured"))
        add_setting(lab, size, "measured", usual_trial(lab, &size, MEASURED));
    if (!*settings_for(lab, NO_VARIANT, "large") && lab->signature->has_body)
        add_setting(lab, size, "large", size.value);
}

static void check_macro(const setting_line *line) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    const char *const *word = parts_of(line->value, " \t");
    if (!word[0] || !word[1] || word[2] || word[0][strspn(word[0], plain)] ||
        word[1][strspn(word[1], textf("%s.+-", plain))])
        refuse_setting(line, "a define must be a name and one number or word, such as 'BINS 64'");
}

void complete_exercise(graded_lab *lab) {
    const char *reference = exercise_file(lab, "reference.c");
    if (!exists(reference)) die(EXIT_BAD_INPUT, "%s is missing.", reference);
    lab->signature = read_signature(reference);
    for (const setting_line *line = lab->lines; line < lab->lines + lab->line_count; line++) {
        if (is_trial_key(line->key)) check_trial(lab, line);
        if (strcmp(line->key, "define") == 0) check_macro(line);
    }
    add_usual_trials(lab, *required_setting(lab, "size"));
}

const char *const *variant_macros(const graded_lab *lab, int variant) {
    word_list macros = {0};
    if (lab->folder && variant != NO_VARIANT) words_add(&macros, textf("VARIANT=%d", variant));
    /* A variant's own replaces the exercise's of the same name. */
    for (const setting_line *const *line = settings_added(lab, variant, "define"); *line; line++) {
        const char *const *word = parts_of((*line)->value, " \t");
        const char *start = textf("%s=", word[0]);
        size_t at = 0;
        while (at < macros.count && strncmp(macros.words[at], start, strlen(start)) != 0) at++;
        if (at == macros.count) words_add(&macros, start);
        macros.words[at] = textf("%s%s", start, word[1]);
    }
    return macros.count ? arena_keep(macros.words) : parts_of(NULL, "");
}
