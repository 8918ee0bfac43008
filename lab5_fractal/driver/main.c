/* Lab 5: fractals. */
#include "options.h"
#include "solve.h"

int main(int argc, char **argv) {
    lab_session *lab = lab_open(&fractal_info, argc, argv);
    fractal_view views[FRACTAL_VARIANTS + 1];
    for (int variant = lab->first_variant; variant <= lab->last_variant; variant++)
        views[variant] = read_view(lab, variant);
    if (flag_text(&lab->flags, "window")) lab_become_window(lab, "freeglut3-dev");
    lab_start(lab);
    for (int variant = lab->first_variant; variant <= lab->last_variant; variant++)
        lab_report(lab, solve_view(lab, variant, &views[variant]));
    return lab_finish(lab);
}
