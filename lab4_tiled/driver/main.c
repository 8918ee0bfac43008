/* Lab 4: the function of lab 3 on a grid of blocks, at any size. */
#include <limits.h>
#include <math.h>

#include "experiments.h"
#include "matexpr/variants.h"
#include "sweep.h"

enum { USUAL_WIDTH = 500, USUAL_TILE = 16 };

extern const lab_rung tiled_ladder[];

static const flag_spec flags[] = {
    {"tile", "T", "The edge of a block in `global` and `textbook` (default 16)"},
    {"time-budget", "SECONDS", "Estimate the largest W that each kernel does in that time"},
    {"confirm", NULL, "With --time-budget: really run the last kernel at that W"},
    {"sweep", "FROM:TO:STEP",
     "Time the kernels over sizes, as CSV. --output then takes .csv, or .svg for the plot"},
    {0}};

static const lab_info info = {
    .name = "lab4_tiled",
    .title = "a matrix function on a grid",
    .flags = {mat_flags, flags},
    .ladder = tiled_ladder,
    .variants = MAT_VARIANTS,
    .list_variants = mat_list_variants,
    .draws_result = true,
    .examples = "  lab4_tiled --variant 7                   run the ladder at W = 500\n"
                "  lab4_tiled --variant 7 --verify d.txt    check your own program's result\n"
                "  lab4_tiled --limits                      find the largest tile and W\n"
                "  lab4_tiled --time-budget 300             find the largest W in five minutes\n"
                "  lab4_tiled --sweep 64:512:64 --output times.csv --output times.svg\n"
                "  lab4_tiled --expr 'A^2 - 3AB' --input-a a.mtx --input-b b.npy --output d.npy\n"};

static void require_launchable(const lab_session *lab, int tile) {
    if (lab->verifying || tile <= largest_tile(&lab->device)) return;
    die(EXIT_BAD_INPUT,
        "a %dx%d tile needs %.0f threads in one block, and this %s allows %d.\nUse --tile %d or "
        "less.",
        tile, tile, pow(tile, 2), lab->emulated ? "emulator" : "GPU", lab->device.threads_per_block,
        largest_tile(&lab->device));
}

static void run_sweep(lab_session *lab, lab_sweep sweep, mat_problem problem) {
    lab_error error;
    problem.width = sweep.to;
    if (!mat_fits(lab, &problem, &error)) die_of(&error);
    double work = 0;
    for (problem.width = sweep.from; problem.width <= sweep.to; problem.width += sweep.step)
        work += mat_work(&problem);
    ladder_warn_if_slow(lab, work, INT_MAX);
    for (problem.width = sweep.from; problem.width <= sweep.to; problem.width += sweep.step) {
        lab_report(lab, mat_solve(lab, &problem));
        sweep_save(lab);
    }
    sweep_finish(lab);
}

static lab_record *run_ladder(lab_session *lab, mat_problem problem) {
    mat_read_files(lab, &problem);
    lab_record *record = mat_solve(lab, &problem);
    if (!problem.files[MAT_A] && !problem.files[MAT_B]) add_gain(lab, problem, record);
    return record;
}

int main(int argc, char **argv) {
    lab_session *lab = lab_open(&info, argc, argv);
    const lab_flags *given = &lab->flags;
    flags_exclude(given, "limits", "time-budget sweep");
    flags_exclude(given, "time-budget",
                  "sweep size verify output save-input input-a input-b brief");
    mat_problem asked = mat_read_flags(lab, USUAL_WIDTH);
    asked.tile = (int)flag_whole(given, "tile", USUAL_TILE, 1, INT_MAX);
    double seconds = flag_positive(given, "time-budget", 0);
    bool confirm = flag_text(given, "confirm") != NULL;
    if (confirm && seconds == 0) die(EXIT_BAD_INPUT, "--confirm needs --time-budget.");
    lab_sweep sweep = flag_text(given, "sweep") ? sweep_read(lab) : (lab_sweep){0};

    lab_start(lab);
    require_launchable(lab, asked.tile);
    for (int variant = lab->first_variant; variant <= lab->last_variant; variant++) {
        mat_problem problem = mat_for_variant(asked, variant);
        if (problem.finds_limits) lab_report(lab, find_limits(lab, problem));
        else if (seconds > 0) lab_report(lab, find_time_limit(lab, problem, seconds, confirm));
        else if (sweep.step) run_sweep(lab, sweep, problem);
        else lab_report(lab, run_ladder(lab, problem));
    }
    return lab_finish(lab);
}
