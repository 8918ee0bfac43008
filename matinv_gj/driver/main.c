/* The inverse of a matrix by Gauss-Jordan elimination. */
#include <limits.h>

#include "ladder.h"
#include "menu.h"
#include "solve.h"
#include "trace.h"

enum { USUAL_SIZE = 256, USUAL_TRACED = 3 };

extern const lab_rung inverse_ladder[];

static const flag_spec flags[] = {
    {"size", "N", "A random N x N matrix (default 256); N may be written 2^k"},
    {"input", "FILE", "Read the matrix from .npy, .mtx or text"},
    {"precision", "f32|f64", "By default f32 for a random matrix and f64 for a file"},
    {"trace", NULL, "Print every row operation, up to size 8 (default 3)"},
    {"menu", NULL, "Work from a text menu"},
    {"sweep", "FROM:TO:STEP",
     "Time CPU and GPU over sizes, as CSV. --output then takes .csv, or .svg for the plot"},
    {"check", "METHOD", "How the residuals are found: auto, full or probes"},
    {0}};

static const lab_info info = {
    .name = "matinv_gj",
    .title = "the inverse by Gauss-Jordan",
    .flags = {flags},
    .ladder = inverse_ladder,
    .draws_result = true,
    .examples = "  matinv_gj                                 run the ladder at n = 256\n"
                "  matinv_gj --trace                         watch a 3 x 3 matrix being inverted\n"
                "  matinv_gj --input a.mtx --output x.npy    invert your own matrix\n"
                "  matinv_gj --size 100 --verify x.txt       judge your own program's inverse\n"
                "  matinv_gj --sweep 64:1024:64 --output times.csv --output times.svg\n"};

static void require_room(const lab_session *lab, size_t n, bool f64, bool is_held) {
    if (flag_text(&lab->flags, "trace") && n > MOST_TRACED)
        die(EXIT_BAD_INPUT, "--trace prints matrices up to size %d, not %zu.", MOST_TRACED, n);
    lab_error error;
    if (!inverse_fits(lab, n, f64, is_held, &error)) die_of(&error);
}

static inverse_problem make_problem(const lab_session *lab, size_t n, bool f64) {
    const char *path = flag_text(&lab->flags, "input");
    if (!path) {
        require_room(lab, n, f64, false);
        return problem_generate(n, f64, lab->seed);
    }
    lab_array a = lab_read_input(lab, "input", -1, f64 ? ARRAY_F64 : ARRAY_F32, WANT_SQUARE);
    if (a.rows != a.cols)
        die(EXIT_BAD_INPUT, "%s is %zux%zu, and only a square matrix has an inverse.", path, a.rows,
            a.cols);
    if (flag_text(&lab->flags, "size") && n != a.rows)
        die(EXIT_BAD_INPUT, "the sizes differ: %s is %zux%zu, but --size is %zu.", path, a.rows,
            a.cols, n);
    require_room(lab, a.rows, f64, true);
    return problem_from(a, path);
}

static void run_sweep(lab_session *lab, lab_sweep sweep, bool f64, check_method method) {
    require_room(lab, sweep.to, f64, false);
    ladder_warn_if_slow(lab, sweep_work(sweep), INT_MAX);
    for (uint64_t n = sweep.from; n <= sweep.to; n += sweep.step) {
        lab_report(lab, solve_generated(lab, n, f64, method));
        sweep_save(lab);
    }
    sweep_finish(lab);
}

int main(int argc, char **argv) {
    static const char *const precisions[] = {"f32", "f64", NULL};
    static const char *const methods[] = {"auto", "full", "probes", NULL};
    lab_session *lab = lab_open(&info, argc, argv);
    const lab_flags *given = &lab->flags;
    flags_exclude(given, "menu", "sweep trace verify output report save-input json brief");
    flags_exclude(given, "trace", "sweep verify brief");
    size_t n = flag_whole(given, "size", flag_text(given, "trace") ? USUAL_TRACED : USUAL_SIZE, 1,
                          UINT64_MAX);
    precision_choice precision = flag_choice(given, "precision", precisions, PRECISION_AUTO);
    bool f64 = precision == PRECISION_AUTO ? flag_text(given, "input") != NULL
                                           : precision == PRECISION_F64;
    check_method method = flag_choice(given, "check", methods, CHECK_AUTO);
    lab_sweep sweep = flag_text(given, "sweep") ? sweep_read(lab) : (lab_sweep){0};
    lab_start(lab);

    if (flag_text(given, "menu")) {
        bool has_matrix = flag_text(given, "input") || flag_text(given, "size");
        if (!run_menu(lab, has_matrix ? make_problem(lab, n, f64) : (inverse_problem){0}, precision,
                      method))
            lab->status = EXIT_WRONG;
    } else if (sweep.step) {
        run_sweep(lab, sweep, f64, method);
    } else {
        inverse_problem problem = make_problem(lab, n, f64);
        lab_report(lab, solve_inverse(lab, &problem, method));
        problem_free(&problem);
    }
    return lab_finish(lab);
}
