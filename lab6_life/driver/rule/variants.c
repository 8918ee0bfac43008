#include "variants.h"

#include <stdlib.h>
#include <string.h>

#include "text.h"

#define PREDATOR_PARAMS "crowd=4 hunters=1 prey=2 convert=1 share=0.1"

const life_variant life_variants[LIFE_VARIANTS + 1] = {
    [0] = {"Plain Life", PLAIN, false, "B3/S23", ""},
    [1] = {"Bounded, 250x150", PLAIN, true, "B3/S23", ""},
    [2] = {"Resize while running", PLAIN, false, "B3/S23", ""},
    [3] = {"Show the just-dead", JUST_DEAD, false, "B3/S23", ""},
    [4] = {"B34/S345", PLAIN, false, "B34/S345", ""},
    [5] = {"B23/S234", PLAIN, false, "B23/S234", ""},
    [6] = {"Show the newborn", NEWBORN, false, "B3/S23", ""},
    [7] = {"3D, bounded", PLAIN, true, "3D4..6/5", ""},
    [8] = {"Blocked cells", BLOCKED, false, "B3/S23", "share=0.05"},
    [9] = {"Draw the start", PLAIN, false, "B3/S23", ""},
    [10] = {"Stop and edit", PLAIN, false, "B3/S23", ""},
    [11] = {"Random births", RANDOM_BIRTHS, false, "B3/S23", ""},
    [12] = {"Two populations", TWO_POPULATIONS, false, "B3/S012345", "tie=0 share=0.5"},
    [13] = {"Von Neumann", PLAIN, false, "B2/S013V", ""},
    [14] = {"Moore, radius 2", PLAIN, false, "R2,C0,M0,S5..9,B7..8,NM", ""},
    [15] = {"Von Neumann, radius 2", PLAIN, false, "R2,C0,M0,S3..5,B4..4,NN", ""},
    [16] = {"3D von Neumann, bounded", PLAIN, true, "3D1..2,4/2F", ""},
    [17] = {"3D torus", PLAIN, false, "3D4..6/5", ""},
    [18] = {"Predator and prey", PREDATORS, false, "B3/S23", PREDATOR_PARAMS},
    [19] = {"Active ground", ACTIVE_GROUND, false, "B3/S23", "active=1..5"},
    [20] = {"Newborn do not count", UNCOUNTED_NEWBORN, false, "B3/S23", ""},
    [21] = {"New, live and old", THREE_AGES, false, "B3/S23", "old=12"},
    [22] = {"Ages", SIXTY_AGES, false, "B23/S012345", "adult=11 old=41 death=60"},
    [23] = {"Delayed death", DELAYED_DEATH, false, "B3/S23", "dying-count=1"},
    [24] = {"Predators on active ground", PREDATORS_ON_GROUND, false, "B3/S23",
            PREDATOR_PARAMS " active=1..5"},
    [25] = {"Your own rule", PLAIN, false, "/2/3", ""},
};

enum { SHARE = WHOLE_PARAMS, ACTIVE, PARAMS };

static const struct {
    const char *name;
    int least, most;
    const char *meaning;
} known[PARAMS] = {
    [TIE] = {"tie", 0, 2, "what an empty cell becomes when both kinds would be born"},
    [CROWD] = {"crowd", 0, 255, "a predator dies with more neighbours than this"},
    [HUNTERS] = {"hunters", 0, 255, "the predators around a new predator"},
    [PREY] = {"prey", 0, 255, "the prey around a new predator"},
    [CONVERT] = {"convert", 0, 1, "whether prey can turn into predators"},
    [ADULT] = {"adult", 1, 255, "the first adult age"},
    [OLD] = {"old", 2, 255, "the first old age"},
    [DEATH] = {"death", 1, 255, "the last age"},
    [DYING_COUNT] = {"dying-count", 0, 1, "whether dying cells count as neighbours"},
    [SHARE] = {"share", 0, 1, "of state 2 in the random start"},
    [ACTIVE] = {"active", 0, 0, "the counts that a cell survives on, on active ground"},
};

static bool variant_has(int variant, int param) {
    short_text all = format_short(" %s", life_variants[variant].params);
    return strstr(all.text, format_short(" %s=", known[param].name).text) != NULL;
}

static bool set_value(life_rule *rule, int param, const char *value, lab_error *error) {
    if (param == ACTIVE) {
        const char *end = counts_parse(value, &rule->active);
        return (end && !*end) ||
               fail(error, EXIT_BAD_INPUT,
                    "--param active must be counts such as 1..5 or 2,4, not '%s'.",
                    format_excerpt(value).text);
    }
    char *end;
    double number = strtod(value, &end);
    bool fits = end > value && !*end && number >= known[param].least && number <= known[param].most;
    if (!fits || (param != SHARE && number != (int)number))
        return fail(error, EXIT_BAD_INPUT, "--param %s must be a %snumber from %d to %d, not '%s'.",
                    known[param].name, param == SHARE ? "" : "whole ", known[param].least,
                    known[param].most, format_excerpt(value).text);
    if (param == SHARE) rule->share = number;
    else rule->param[param] = (int)number;
    return true;
}

static bool set_one(life_rule *rule, int variant, const char *setting, lab_error *error) {
    size_t length = strcspn(setting, "=");
    if (!setting[length])
        return fail(error, EXIT_BAD_INPUT, "--param takes NAME=VALUE, not '%s'.",
                    format_excerpt(setting).text);
    for (int param = TIE; param < PARAMS; param++)
        if (strlen(known[param].name) == length &&
            strncmp(known[param].name, setting, length) == 0 && variant_has(variant, param))
            return set_value(rule, param, setting + length + 1, error);
    const char *own = life_variants[variant].params;
    return fail(error, EXIT_BAD_INPUT, "--param %s: variant %d has no such parameter. It has %s.",
                format_excerpt(setting).text, variant,
                *own ? own : "none, only --rule and --boundary");
}

bool params_set(life_rule *rule, int variant, const char *params, lab_error *error) {
    char *copy = text_format("%s", params), *rest;
    bool ok = true;
    for (char *word = strtok_r(copy, " ", &rest); word && ok; word = strtok_r(NULL, " ", &rest))
        ok = set_one(rule, variant, word, error);
    free(copy);
    return ok;
}

life_rule rule_of_variant(int variant) {
    life_rule rule = {.family = life_variants[variant].family};
    lab_error error;
    if (!rule_parse(life_variants[variant].rule, &rule, &error) ||
        !params_set(&rule, variant, life_variants[variant].params, &error))
        die_of(&error);
    return rule;
}

bool rule_is_sound(const life_rule *rule, int variant, lab_error *error) {
    const int *param = rule->param;
    if (rule->family != PLAIN && rule->states > 2)
        return fail(error, EXIT_BAD_INPUT,
                    "variant %d has states of its own, so its rule must have two. Variant 25 takes "
                    "any rule.",
                    variant);
    if (counts_two_kinds(rule->family) && count_neighbours(rule) > MOST_OF_TWO_KINDS)
        return fail(
            error, EXIT_BAD_INPUT,
            "variant %d counts two kinds of cell, so its rule may have at most %d neighbours.",
            variant, MOST_OF_TWO_KINDS);
    if (rule->family == THREE_AGES && param[OLD] < 3)
        return fail(error, EXIT_BAD_INPUT,
                    "--param old must be 3 or more: 1 is new and 2 is live.");
    if (rule->family == SIXTY_AGES && (param[ADULT] >= param[OLD] || param[OLD] > param[DEATH] + 1))
        return fail(error, EXIT_BAD_INPUT,
                    "the ages adult=%d, old=%d and death=%d are out of order.", param[ADULT],
                    param[OLD], param[DEATH]);
    return true;
}

char *params_text(const life_rule *rule, int variant) {
    char *text, *active = counts_text(&rule->active, "..");
    size_t size;
    FILE *out = text_open(&text, &size);
    for (int param = TIE; param < PARAMS; param++) {
        if (!variant_has(variant, param)) continue;
        fprintf(out, "%s%s=", ftell(out) ? " " : "", known[param].name);
        if (param == ACTIVE) fputs(active, out);
        else fputs(format_exact(param == SHARE ? rule->share : rule->param[param]).text, out);
    }
    text_close(out);
    free(active);
    return text;
}

void list_life_variants(FILE *out) {
    fprintf(out, "variant  %-26s  %-23s  edges  --param\n", "change", "--rule");
    for (int variant = 0; variant <= LIFE_VARIANTS; variant++) {
        const life_variant *row = &life_variants[variant];
        fprintf(out, "%7d  %-26s  %-23s  %s", variant, row->title, row->rule,
                row->bounded ? "dead" : "torus");
        if (*row->params) fprintf(out, "  %s", row->params);
        fputc('\n', out);
    }
    fputs("\nParameters:\n", out);
    for (int param = TIE; param < PARAMS; param++)
        fprintf(out, "  %-11s %s\n", known[param].name, known[param].meaning);
}
