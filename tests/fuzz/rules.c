/* Any text as a Life rule. Its own notation must read back as the same rule. */
#include "../../lab6_life/driver/rule/notation.h"
#include "fuzz.h"

void try_input(char *text, size_t size) {
    (void)size;
    life_rule rule = {0}, again = {0};
    life_grid grid;
    lab_error error;
    (void)grid_parse(text, &grid, &error);
    if (!rule_parse(text, &rule, &error)) return;
    char *written = rule_text(&rule);
    REQUIRE(rule_parse(written, &again, &error));
    REQUIRE(again.shape.radius == rule.shape.radius && again.shape.diamond == rule.shape.diamond &&
            again.shape.solid == rule.shape.solid && again.states == rule.states);
    REQUIRE(memcmp(&again.born, &rule.born, sizeof rule.born) == 0 &&
            memcmp(&again.survives, &rule.survives, sizeof rule.survives) == 0);
    free(written);
}
