#include "legend.h"

/* Where a number may come from --param, PARAM(OLD) stands for its value. */
#define PARAM(number) (-(number))

typedef enum { BLACK, WHITE, BLUE, ORANGE, GREY } life_ink;

/* These stay apart for readers who cannot tell red from green. */
static const struct {
    const char *name;
    uint32_t colour;
} inks[] = {{"black", 0x10141C},
            {"white", 0xF2EFE6},
            {"blue", 0x4A9BE8},
            {"orange", 0xF08A24},
            {"grey", 0x7C8494}};

enum { ACTIVE_TINT = 0x40D090, NO_SUCH_STATE = 0xFF00FF };

/* A stage lasts until the next begins. */
typedef struct {
    const char *name;
    int first;
    life_ink ink;
} stage_row;

/* Every variant's first stage is the empty state. These follow it. */
static const stage_row stages_of[FAMILIES][MOST_STAGES] = {
    [PLAIN] = {{"live", 1, WHITE}, {"dying", 2, BLUE}},
    [JUST_DEAD] = {{"live", 1, WHITE}, {"just dead", 2, ORANGE}},
    [NEWBORN] = {{"live", 1, WHITE}, {"newborn", 2, BLUE}},
    [BLOCKED] = {{"live", 1, WHITE}, {"blocked", 2, ORANGE}},
    [RANDOM_BIRTHS] = {{"live", 1, WHITE}},
    [TWO_POPULATIONS] = {{"first kind", 1, BLUE}, {"second kind", 2, ORANGE}},
    [PREDATORS] = {{"prey", 1, WHITE}, {"predator", 2, ORANGE}},
    [ACTIVE_GROUND] = {{"live", 1, WHITE}},
    [UNCOUNTED_NEWBORN] = {{"live", 1, WHITE}, {"newborn", 2, BLUE}},
    [THREE_AGES] = {{"new", 1, BLUE}, {"live", 2, WHITE}, {"old", PARAM(OLD), ORANGE}},
    [SIXTY_AGES] = {{"young", 1, BLUE},
                    {"adult", PARAM(ADULT), WHITE},
                    {"old", PARAM(OLD), ORANGE}},
    [DELAYED_DEATH] = {{"live", 1, WHITE}, {"dying", 2, GREY}},
    [PREDATORS_ON_GROUND] = {{"prey", 1, WHITE}, {"predator", 2, ORANGE}},
};

static int value_of(const life_rule *rule, int number) {
    return number < 0 ? rule->param[-number] : number;
}

static const stage_row *row_of(const life_rule *rule, int state) {
    static const stage_row empty = {"empty", 0, BLACK};
    const stage_row *row = &empty, *next = stages_of[rule->family];
    while (next->name && value_of(rule, next->first) <= state) row = next++;
    return row;
}

int list_stages(const life_rule *rule, life_stage *stages) {
    int count = 0;
    for (int state = 0; state < count_states(rule); state++) {
        const stage_row *row = row_of(rule, state);
        if (count == 0 || row->name != stages[count - 1].name)
            stages[count++] = (life_stage){row->name, inks[row->ink].name, state, state};
        stages[count - 1].last = state;
    }
    return count;
}

static uint32_t blend(uint32_t from, uint32_t to, double share) {
    uint32_t colour = 0;
    for (int shift = 0; shift < 24; shift += 8)
        colour |= (uint32_t)((1 - share) * (from >> shift & 0xFF) + share * (to >> shift & 0xFF))
                  << shift;
    return colour;
}

uint32_t colour_of(const life_rule *rule, int state, bool on_active_ground) {
    int states = count_states(rule);
    if (state >= states) return NO_SUCH_STATE;
    uint32_t colour = inks[row_of(rule, state)->ink].colour;
    if (rule->family == PLAIN && state > 2)
        return blend(colour, inks[BLACK].colour, 0.8 * (state - 2) / (states - 2));
    return on_active_ground ? blend(colour, ACTIVE_TINT, 0.25) : colour;
}
