/* The course's table. */
#include "game.h"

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

void list_games(FILE *out) {
    fprintf(out, "variant  %-26s  %-23s  edges  --param\n", "change", "--rule");
    for (int variant = 0; variant <= LIFE_VARIANTS; variant++) {
        const life_variant *row = &life_variants[variant];
        fprintf(out, "%7d  %-26s  %-23s  %s", variant, row->title, row->rule,
                row->bounded ? "dead" : "torus");
        if (*row->params) fprintf(out, "  %s", row->params);
        fputc('\n', out);
    }
    list_params(out);
}
