/* Lab 6: the Game of Life. */
#include "options.h"
#include "solve.h"

int main(int argc, char **argv) {
    lab_session *lab = lab_open(&life_info, argc, argv);
    check_life_flags(lab);
    if (flag_text(&lab->flags, "window")) lab_become_window(lab, "qtbase5-dev");
    lab_start(lab);
    for (int variant = lab->first_variant; variant <= lab->last_variant; variant++) {
        life_choices choices = read_choices(lab, variant);
        lab_report(lab, solve_life(lab, &choices));
        free_choices(&choices);
    }
    return lab_finish(lab);
}
