#include "game.h"

#include <stdlib.h>
#include <string.h>

#include "families.h"
#include "text.h"

enum { SHARE = NUMBERS, ACTIVE, PARAMS, MOST_OF_TWO_KINDS = 255 };

static const struct {
    const char *name;
    int least, most;
    const char *meaning;
} params[PARAMS] = {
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
    return strstr(all.text, format_short(" %s=", params[param].name).text) != NULL;
}

static bool set_value(life_game *game, int param, const char *value, lab_error *error) {
    if (param == ACTIVE) {
        const char *end = counts_parse(value, &game->active);
        return (end && !*end) ||
               fail(error, EXIT_BAD_INPUT,
                    "--param active must be counts such as 1..5 or 2,4, not '%s'.",
                    format_excerpt(value).text);
    }
    char *end;
    double number = strtod(value, &end);
    bool fits =
        end > value && !*end && number >= params[param].least && number <= params[param].most;
    if (!fits || (param != SHARE && number != (int)number))
        return fail(error, EXIT_BAD_INPUT, "--param %s must be a %snumber from %d to %d, not '%s'.",
                    params[param].name, param == SHARE ? "" : "whole ", params[param].least,
                    params[param].most, format_excerpt(value).text);
    if (param == SHARE) game->share = number;
    else game->number[param] = (int)number;
    return true;
}

static bool set_one(life_game *game, int variant, const char *setting, lab_error *error) {
    size_t length = strcspn(setting, "=");
    if (!setting[length])
        return fail(error, EXIT_BAD_INPUT, "--param takes NAME=VALUE, not '%s'.",
                    format_excerpt(setting).text);
    for (int param = TIE; param < PARAMS; param++)
        if (strlen(params[param].name) == length &&
            strncmp(params[param].name, setting, length) == 0 && variant_has(variant, param))
            return set_value(game, param, setting + length + 1, error);
    const char *own = life_variants[variant].params;
    return fail(error, EXIT_BAD_INPUT, "--param %s: variant %d has no such parameter. It has %s.",
                format_excerpt(setting).text, variant,
                *own ? own : "none, only --rule and --boundary");
}

bool game_set(life_game *game, int variant, const char *setting, lab_error *error) {
    char *copy = text_format("%s", setting), *rest;
    bool ok = true;
    for (char *word = strtok_r(copy, " ", &rest); word && ok; word = strtok_r(NULL, " ", &rest))
        ok = set_one(game, variant, word, error);
    free(copy);
    return ok;
}

life_game game_of_variant(int variant) {
    life_game game = {.family = life_variants[variant].family};
    lab_error error;
    if (!rule_parse(life_variants[variant].rule, &game.rule, &error) ||
        !game_set(&game, variant, life_variants[variant].params, &error))
        die_of(&error);
    return game;
}

bool game_is_sound(const life_game *game, int variant, lab_error *error) {
    const int *number = game->number;
    if (game->family != PLAIN && game->rule.states > 2)
        return fail(error, EXIT_BAD_INPUT,
                    "variant %d has states of its own, so its rule must have two. Variant 25 takes "
                    "any rule.",
                    variant);
    if (counts_two_kinds(game) && count_neighbours(&game->rule) > MOST_OF_TWO_KINDS)
        return fail(
            error, EXIT_BAD_INPUT,
            "variant %d counts two kinds of cell, so its rule may have at most %d neighbours.",
            variant, MOST_OF_TWO_KINDS);
    if (game->family == THREE_AGES && number[OLD] < 3)
        return fail(error, EXIT_BAD_INPUT,
                    "--param old must be 3 or more: 1 is new and 2 is live.");
    if (game->family == SIXTY_AGES &&
        (number[ADULT] >= number[OLD] || number[OLD] > number[DEATH] + 1))
        return fail(error, EXIT_BAD_INPUT,
                    "the ages adult=%d, old=%d and death=%d are out of order.", number[ADULT],
                    number[OLD], number[DEATH]);
    return true;
}

char *game_settings(const life_game *game, int variant) {
    char *text, *active = counts_text(&game->active, "..");
    size_t size;
    FILE *out = text_open(&text, &size);
    for (int param = TIE; param < PARAMS; param++) {
        if (!variant_has(variant, param)) continue;
        fprintf(out, "%s%s=", ftell(out) ? " " : "", params[param].name);
        if (param == ACTIVE) fputs(active, out);
        else fputs(format_exact(param == SHARE ? game->share : game->number[param]).text, out);
    }
    text_close(out);
    free(active);
    return text;
}

int count_states(const life_game *game) {
    switch (game->family) {
    case PLAIN: return game->rule.states;
    case RANDOM_BIRTHS:
    case ACTIVE_GROUND: return 2;
    case THREE_AGES: return game->number[OLD] + 1;
    case SIXTY_AGES: return game->number[DEATH] + 1;
    default: return 3;
    }
}

void list_params(FILE *out) {
    fputs("\nParameters:\n", out);
    for (int param = TIE; param < PARAMS; param++)
        fprintf(out, "  %-11s %s\n", params[param].name, params[param].meaning);
}
