/* Any lines as the words of a command: the common getters, and lab 6's, which has the most flags.
 */
#include "../../lab6_life/driver/options.h"
#include "fuzz.h"

enum { MOST_WORDS = 80 };

static const flag_spec others[] = {{"seed", "S", ""},    {"range", "a:b", ""}, {"span", "X", ""},
                                   {"backend", "B", ""}, {"json", NULL, ""},   {0}};

void try_input(char *text, size_t size) {
    char *words[MOST_WORDS + 1] = {"lab"};
    int count = 1;
    for (char *word; count < MOST_WORDS && (word = strsep(&text, "\n"));) words[count++] = word;
    lab_session lab = {.info = &life_info};
    lab.flags =
        flags_parse((const flag_spec *const[]){life_info.flags[0], others, NULL}, count, words);
    uint64_t seed = flag_whole(&lab.flags, "seed", 5, 5, 1000);
    lab_range range = flag_range(&lab.flags, "range", (lab_range){0, 1});
    REQUIRE(seed >= 5 && seed <= 1000 && range.low <= range.high);
    REQUIRE(flag_positive(&lab.flags, "span", 1) > 0);
    REQUIRE(flag_choice(&lab.flags, "backend", (const char *const[]){"gpu", "emu", NULL}, 0) < 2);
    flags_exclude(&lab.flags, "json", "span range");

    life_options options = read_options(&lab);
    life_choices choices = choices_for(&options, (int)(size % (LIFE_VARIANTS + 1)));
    life_problem problem;
    lab_error error;
    if (!choices.input && problem_plan(&choices, &problem, &error))
        REQUIRE(count_cells(problem.start.size) > 0);
    free_choices(&choices);
    free_options(&options);
    flags_free(&lab.flags);
}
