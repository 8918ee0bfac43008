/* Lab 5: fractals. */
#include "options.h"
#include "solve.h"

int main(int argc, char **argv) {
    lab_session *lab = lab_open(&fractal_info, argc, argv);
    for (int variant = lab->first_variant; variant <= lab->last_variant; variant++)
        read_view(lab, variant); /* bad flags are refused first */
    if (flag_text(&lab->flags, "window")) lab_become_window(lab, "freeglut3-dev");
    lab_start(lab);
    for (int variant = lab->first_variant; variant <= lab->last_variant; variant++) {
        fractal_view view = read_view(lab, variant);
        lab_report(lab, solve_view(lab, variant, &view));
    }
    return lab_finish(lab);
}
