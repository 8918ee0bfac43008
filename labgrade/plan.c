#include "plan.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "../cuemu/checker/measures.h"
#include "settings.h"

static const struct {
    const char *name, *words;
} measures[MEASURES] = {
    [MEASURE_WORK] = {"work", "accesses for each value"},
    [MEASURE_DOWNLOADED] = {"downloaded", "words copied to the host for each value"},
    [MEASURE_UPLOADED] = {"uploaded", "words copied from the host for each value"},
    [MEASURE_THREADS] = {"threads", "threads at work at once"},
    [MEASURE_LONGEST] = {"longest", "accesses one after another for each value"},
    [MEASURE_BLOCKS] = {"blocks", "blocks at work at once"},
    [MEASURE_ATOMICS] = {"atomics", "atomic operations for each value"},
    [MEASURE_GLOBAL_ATOMICS] = {"global_atomics",
                                "atomic operations on global memory for each value"},
    [MEASURE_CONTENDED] = {"contended", "operations on one atomic address for each value"},
    [MEASURE_LOADS] = {"loads", "loads from global memory for each value in one kernel"},
    [MEASURE_UNSHARED] = {"unshared", "loads for each value in one kernel that reuses nothing"},
    [MEASURE_FOLD] = {"fold", "values in a typical group that one thread folds"}};

const char *measure_name(int measure) { return measures[measure].name; }
const char *measure_words(int measure) { return measures[measure].words; }

const char *describe_limit(const method_term *term) {
    return textf("at %s %g %s", term->is_most ? "most" : "least", term->limit,
                 measure_words(term->measure));
}

static double read_number(const setting_line *line, const char *text) {
    return setting_number(line, text, 0, 1e9);
}

static method_term read_term(const setting_line *line) {
    const char *colon = strchr(line->value, ':');
    const char *const *word =
        parts_of(colon ? trimmed(line->value, (size_t)(colon - line->value)) : "", " ");
    if (!colon || !word[0] || !word[1] || !word[2] || word[3] ||
        (strcmp(word[1], "<=") != 0 && strcmp(word[1], ">=") != 0))
        refuse_setting(line,
                       "a term must be like 'threads >= 4: The work is spread over threads.'");
    method_term term = {0, *word[1] == '<', read_number(line, word[2]),
                        trimmed(colon + 1, strlen(colon + 1))};
    while (strcmp(measures[term.measure].name, word[0]) != 0)
        if (++term.measure == MEASURES)
            refuse_setting(line, textf("there is no measure '%s'", format_excerpt(word[0]).text));
    return term;
}

static open_choice read_choice(const setting_line *line) {
    const char *const *word = parts_of(line->value, " ");
    regex_t compiled;
    if (!word[0] || !word[1] || word[2] || strncmp(word[0], "--", 2) != 0 ||
        regcomp(&compiled, word[1], REG_EXTENDED) != 0)
        refuse_setting(line, "a choice must be a flag and a regular expression for its value");
    regfree(&compiled);
    return (open_choice){word[0], word[1]};
}

static void *room_for_each_line(const graded_lab *lab, size_t size) {
    return arena_keep(host_alloc(lab->line_count + 1, size));
}

static const char *const *texts_of(const graded_lab *lab, int variant, const char *key) {
    const char **texts = room_for_each_line(lab, sizeof(char *)), **next = texts;
    for (const setting_line *const *line = settings_for(lab, variant, key); *line; line++)
        *next++ = (*line)->value;
    return texts;
}

/* A variant's terms are added to the lab's. */
static const method_term *terms_of(const graded_lab *lab, int variant, const char *key) {
    method_term *terms = room_for_each_line(lab, sizeof *terms), *next = terms;
    for (const setting_line *const *line = settings_added(lab, variant, key); *line; line++)
        *next++ = read_term(*line);
    return terms;
}

trial_plan plan_for(const graded_lab *lab, int variant) {
    open_choice *choices = room_for_each_line(lab, sizeof *choices), *next = choices;
    for (const setting_line *const *line = settings_for(lab, variant, "choice"); *line; line++)
        *next++ = read_choice(*line);
    const setting_line *work = *settings_for(lab, variant, "work");
    word_list trials = {0};
    words_add_all(&trials, texts_of(lab, variant, "trial"));
    for (const setting_line *const *line = settings_added(lab, variant, "hidden"); *line; line++)
        words_add(&trials, (*line)->value);
    const char *example = *texts_of(lab, variant, "example");
    if (!example) example = *texts_of(lab, variant, "checked");
    return (trial_plan){.trials = arena_keep(trials.words),
                        .large = texts_of(lab, variant, "large"),
                        .launched = texts_of(lab, variant, "launched"),
                        .checked = texts_of(lab, variant, "checked"),
                        .measured = *texts_of(lab, variant, "measured"),
                        .remeasured = *texts_of(lab, variant, "remeasured"),
                        .timed = *texts_of(lab, variant, "timed"),
                        .work = work ? read_number(work, work->value) : LEAST_WORK,
                        .method = terms_of(lab, variant, "method"),
                        .doubts = terms_of(lab, variant, "doubt"),
                        .example = example ? example : *texts_of(lab, variant, "trial"),
                        .pictured = *texts_of(lab, variant, "pictured"),
                        .plotted = parts_of(*texts_of(lab, variant, "plotted"), " "),
                        .choices = choices,
                        .about = *texts_of(lab, variant, "about"),
                        .review = *texts_of(lab, variant, "review"),
                        .sheet = texts_of(lab, variant, "sheet")};
}

const char *with_flags(const char *trial, const char *more) {
    const char *kept = more;
    bool is_replaced = false;
    for (const char *const *word = parts_of(trial, " \t"); *word; word++) {
        if (strncmp(*word, "--", 2) == 0) is_replaced = strstr(more, textf("%s ", *word));
        if (!is_replaced) kept = textf("%s %s", kept, *word);
    }
    return kept;
}

void check_plans(const graded_lab *lab) {
    for (const setting_line *line = lab->lines; line < lab->lines + lab->line_count; line++) {
        if (strcmp(line->key, "method") == 0 || strcmp(line->key, "doubt") == 0) read_term(line);
        else if (strcmp(line->key, "choice") == 0) read_choice(line);
        else if (strcmp(line->key, "work") == 0) read_number(line, line->value);
    }
}
