/* The inverse of a matrix by Gauss-Jordan elimination. */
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

static inverse_request read_request(const lab_flags *given) {
    static const char *const precisions[] = {"f32", "f64", NULL};
    static const char *const methods[] = {"auto", "full", "probes", NULL};
    flags_exclude(given, "menu", "sweep trace verify output report save-input json brief");
    flags_exclude(given, "trace", "sweep verify brief");
    inverse_request r = {.input = flag_text(given, "input"),
                         .has_size = flag_text(given, "size"),
                         .trace = flag_text(given, "trace"),
                         .menu = flag_text(given, "menu")};
    r.n = flag_whole(given, "size", r.trace ? USUAL_TRACED : USUAL_SIZE, 1, UINT64_MAX);
    r.precision = flag_choice(given, "precision", precisions, PRECISION_AUTO);
    r.method = flag_choice(given, "check", methods, CHECK_AUTO);
    return r;
}

static void require_room(const lab_session *lab, const inverse_request *r, size_t n) {
    if (r->trace && n > MOST_TRACED)
        die(EXIT_BAD_INPUT, "--trace prints matrices up to size %d, not %zu.", MOST_TRACED, n);
    lab_error error;
    if (!inverse_fits(lab, n, wants_f64(r, !r->input), r->input, &error)) die_of(&error);
}

static inverse_problem make_problem(const lab_session *lab, const inverse_request *r) {
    bool f64 = wants_f64(r, !r->input);
    if (!r->input) {
        require_room(lab, r, r->n);
        return problem_generate(r->n, f64, lab->seed);
    }
    lab_array a = lab_read_input(lab, "input", -1, f64 ? ARRAY_F64 : ARRAY_F32, WANT_SQUARE);
    lab_error error;
    if (!require_square(&a, r->input, &error)) die_of(&error);
    if (r->has_size && r->n != a.rows)
        die(EXIT_BAD_INPUT, "the sizes differ: %s is %zux%zu, but --size is %zu.", r->input, a.rows,
            a.cols, r->n);
    require_room(lab, r, a.rows);
    return problem_from(a, r->input);
}

int main(int argc, char **argv) {
    lab_session *lab = lab_open(&info, argc, argv);
    const inverse_request r = read_request(&lab->flags);
    lab_sweep sweep = flag_text(&lab->flags, "sweep") ? sweep_read(lab) : (lab_sweep){0};
    lab_start(lab);

    if (r.menu) {
        if (!run_menu(lab, r, r.input || r.has_size ? make_problem(lab, &r) : (inverse_problem){0}))
            lab->status = EXIT_WRONG;
    } else if (sweep.step) {
        require_room(lab, &r, sweep.to);
        warn_if_sweep_is_slow(lab, sweep);
        for (uint64_t n = sweep.from; n <= sweep.to; n += sweep.step) {
            lab_report(lab, solve_generated(lab, &r, n));
            sweep_save(lab);
        }
        sweep_finish(lab);
    } else {
        inverse_problem problem = make_problem(lab, &r);
        lab_report(lab, solve_inverse(lab, &r, &problem));
        problem_free(&problem);
    }
    return lab_finish(lab);
}
