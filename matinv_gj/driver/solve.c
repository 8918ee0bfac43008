#include "solve.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "../rungs/inverse.h"
#include "condition.h"
#include "ladder.h"
#include "progress.h"
#include "reference.h"
#include "solution.h"
#include "text.h"
#include "trace.h"

enum { LARGEST_PLAIN = 2048, LARGEST_LAPACK = 6000 };

/* A rung whose scratch does not fit is skipped, so it is enough that one does. */
static double least_scratch_bytes(const lab_session *lab, size_t n, bool f64) {
    double least = INFINITY;
    for (const lab_rung *rung = lab->info->ladder; rung->name; rung++)
        if (ladder_includes(lab, rung))
            least = fmin(least, (double)rung_least_scratch_bytes(rung, n, f64));
    return least;
}

bool inverse_fits(const lab_session *lab, size_t n, bool f64, bool is_held, lab_error *error) {
    double count = pow((double)n, 2), matrix = count * (double)element_bytes(f64);
    /* A and X, A in double, and either the factors of A or X in double. */
    double host = (is_held ? 1 : 2) * matrix + (f64 ? 1 : 2) * count * sizeof(double);
    if (lab->verifying) host += count * sizeof(double);
    bool runs_rungs = n <= INVERSE_MOST_SIZE && !lab->verifying && !solution_is_remote();
    double scratch = runs_rungs ? least_scratch_bytes(lab, n, f64) : 0;
    if (!lab_has_room(lab, host, matrix + scratch, format_short("n = %zu", n).text, error))
        return false;
    return n <= INVERSE_MOST_SIZE ||
           fail(error, EXIT_CANNOT, "n = %zu is past the grid's limit of %d.", n,
                INVERSE_MOST_SIZE);
}

lab_record *begin_record(const lab_session *lab, const inverse_problem *problem, lab_error *error) {
    matrix_condition condition = find_condition(problem);
    if (problem->source && !require_invertible(problem, &condition, error)) return NULL;
    lab_record *record = lab_new_record(lab, -1);
    size_t n = problem->n;
    snprintf(record->summary, sizeof record->summary, "n = %zu, %s", n,
             precision_name(problem->f64));
    fact_show_as(fact_whole(&record->problem, "size", "size", (int64_t)n), "%zu x %zu", n, n);
    fact_text(&record->problem, "precision", "precision", "%s", precision_name(problem->f64));
    if (problem->source) fact_text(&record->problem, "input", "input", "%s", problem->source);
    else fact_text(&record->problem, NULL, "elements", "random in [-1, 1]");
    describe_condition(problem, &condition, &record->result);
    record->rate_unit = "GFLOP/s";
    record->rate_key = "gflops";
    record->library = "LAPACK";
    return record;
}

bool invert_on_cpu(const inverse_problem *problem, bool always, lab_array *x, lab_record *record,
                   lab_error *error) {
    progress_begin("CPU inverse");
    bool plain = always || problem->n <= LARGEST_PLAIN;
    if (problem->n <= LARGEST_LAPACK) record->library_ms = invert_with_lapack(problem, x);
    record->cpu_ms = plain ? invert_plainly(problem, x) : record->library_ms;
    record->baseline = plain ? "one plain C thread" : record->library;
    progress_end();
    fact *lapack =
        fact_number(&record->result, "lapack_ms",
                    plain && record->library_ms >= 0 ? "LAPACK time" : NULL, record->library_ms);
    fact_show_as(lapack, "%s ms, on every core", format_figure(record->library_ms).text);
    return !problem->source || is_all_finite(x) ||
           refuse_as_singular(problem, "elimination meets a zero pivot or overflows", error);
}

lab_record *solve_generated(const lab_session *lab, const inverse_request *request, size_t n) {
    bool f64 = wants_f64(request, true);
    lab_error never;
    inverse_problem problem = problem_generate(n, f64, lab->seed);
    lab_record *record = begin_record(lab, &problem, &never);
    lab_array x = new_matrix(n, f64);
    if (!lab->sampling) invert_on_cpu(&problem, false, &x, record, &never);
    invert_on_device(lab, &problem, request->method, &x, record);
    free(x.data);
    problem_free(&problem);
    return record;
}

void warn_if_sweep_is_slow(lab_session *lab, lab_sweep sweep) {
    double work = 0;
    for (uint64_t n = sweep.from; n <= sweep.to; n += sweep.step) work += pow((double)n, 3);
    ladder_warn_if_slow(lab, work, INT_MAX);
}

static void verify(const lab_session *lab, const inverse_problem *problem, check_method method,
                   lab_record *record) {
    lab_array x =
        lab_read_shaped_answer(lab, record, (array_shape){.rows = problem->n, .cols = problem->n});
    lab_run *run = lab_add_verify_run(lab, record);
    run->verdict = check_shape(&x, problem->n, problem->n);
    if (run->verdict.passed) {
        inverse_scores scores;
        run->verdict = judge_inverse(problem, &x, method, &scores);
        describe_scores(&scores, &record->result);
        lab_save_result(lab, record, "The file's inverse", &x);
    }
    free(x.data);
}

static void add_text(lab_record *record, const char *key, const char *label, char *text) {
    fact_text(&record->result, key, label, "%s", text);
    free(text);
}

/* Then the method is at fault, and not a kernel. */
static bool cpu_fails_too(const inverse_problem *problem, check_method method,
                          const lab_record *record) {
    if (isnan(record->cpu_ms)) return false;
    lab_array x = new_matrix(problem->n, problem->f64);
    (problem->n <= LARGEST_PLAIN ? invert_plainly : invert_with_lapack)(problem, &x);
    inverse_scores scores;
    lab_verdict verdict = judge_inverse(problem, &x, method, &scores);
    free(verdict.mismatch);
    free(x.data);
    return !verdict.passed;
}

static void invert(const lab_session *lab, const inverse_request *request,
                   const inverse_problem *problem, lab_record *record) {
    check_method method = request->method;
    lab_array x = new_matrix(problem->n, problem->f64);
    lab_error error;
    bool needs_cpu = problem->source ||
                     !(solution_is_remote() || lab->sampling); /* a grader wants no baseline */
    if (needs_cpu && !invert_on_cpu(problem, false, &x, record, &error)) die_of(&error);

    if (request->trace) add_text(record, "trace", "trace", trace_inverse(problem));
    if (invert_on_device(lab, problem, method, &x, record)) {
        if (problem->source && !record_passed(record) && cpu_fails_too(problem, method, record))
            die(EXIT_BAD_INPUT,
                "row pivoting cannot invert %s in %s: its values grow too much or leave the "
                "range,\nand the CPU's inverse fails the check too.%s",
                problem->source, precision_name(problem->f64),
                problem->f64 ? "" : " Try --precision f64.");
        if (problem->n <= MOST_TRACED && record_passed(record))
            add_text(record, NULL, "inverse", format_matrix(&x));
        lab_save_result(lab, record, "The inverse", &x);
    }
    free(x.data);
}

lab_record *solve_inverse(lab_session *lab, const inverse_request *request,
                          const inverse_problem *problem) {
    ladder_warn_if_slow(lab, pow((double)problem->n, 3), INT_MAX);
    lab_error error;
    lab_record *record = begin_record(lab, problem, &error);
    if (!record && request->trace)
        die(error.status, "%s\n%s", error.message, trace_inverse(problem));
    if (!record) die_of(&error);
    lab_save_input(lab, -1, "a", &problem->a);
    if (lab->verifying) verify(lab, problem, request->method, record);
    else invert(lab, request, problem, record);
    return record;
}
