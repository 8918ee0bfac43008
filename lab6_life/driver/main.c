/* Lab 6: the Game of Life. */
#include "solve.h"

int main(int argc, char **argv) {
    lab_session *lab = lab_open(&life_info, argc, argv);
    life_options options = read_options(lab);
    check_every_variant(lab, &options);
    if (options.window) lab_become_window(lab, "qtbase5-dev");
    lab_start(lab);
    for (int variant = lab->first_variant; variant <= lab->last_variant; variant++)
        lab_report(lab, solve_life(lab, &options, variant));
    free_options(&options);
    return lab_finish(lab);
}
