#include "solve.h"

#include <math.h>
#include <stdlib.h>

#include "condition.h"
#include "inverse.h"
#include "ladder.h"
#include "progress.h"
#include "reference.h"
#include "solution.h"
#include "text.h"

enum { LARGEST_PLAIN = 2048, LARGEST_LAPACK = 6000 };

bool inverse_fits(const lab_session *lab, size_t n, bool f64, bool is_held, lab_error *error) {
    double count = pow((double)n, 2), matrix = count * (double)element_bytes(f64);
    /* A and X, A in double, and either the factors of A or X in double. */
    double host = (is_held ? 1 : 2) * matrix + (f64 ? 1 : 2) * count * sizeof(double);
    if (lab->verifying) host += count * sizeof(double);
    bool may_run_tuned = n <= INVERSE_MOST_SIZE && !lab->verifying && !solution_is_remote();
    double scratch = may_run_tuned ? (double)tuned_kernel.scratch_bytes(n, f64) : 0;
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

typedef struct {
    const inverse_problem *problem;
    check_method method;
    inverse_call call;
    size_t bytes;
    lab_array *x;
    inverse_scores scores;
} inverse_job;

/* A student's `solve` reads A from the scratch, and writes X where the other rungs have both. */
static void upload(void *context, const lab_rung *rung) {
    const inverse_job *job = context;
    device_upload(rung->code ? job->call.d_matrix : job->call.d_scratch, job->problem->a.data,
                  job->bytes);
}

static size_t scratch_bytes(void *context, const lab_rung *rung) {
    const inverse_job *job = context;
    const inverse_kernel *kernel = rung->code;
    return kernel ? kernel->scratch_bytes(job->problem->n, job->problem->f64) : job->bytes;
}

static void poison(void *context, const lab_rung *rung) {
    const inverse_job *job = context;
    device_poison(rung->code ? job->call.d_scratch : job->call.d_matrix,
                  scratch_bytes(context, rung));
}

static int launch(void *context, const lab_rung *rung) {
    const inverse_job *job = context;
    const inverse_kernel *kernel = rung->code;
    if (kernel) return kernel->run(&job->call);
    return solution_run(
        &(solution_call){.shape = {job->bytes, {job->bytes}, .whole = {job->call.n}},
                         .d_out = job->call.d_matrix,
                         .d_in = {job->call.d_scratch}});
}

static void download(void *context, const lab_rung *rung) {
    (void)rung;
    const inverse_job *job = context;
    device_download(job->x->data, job->call.d_matrix, job->bytes);
}

static lab_verdict check(void *context, const lab_rung *rung) {
    (void)rung;
    inverse_job *job = context;
    return judge_inverse(job->problem, job->x, job->method, &job->scores);
}

static char *obstacle(void *context, const lab_rung *rung) {
    const inverse_job *job = context;
    return !rung->code && job->problem->f64 ? text_format("it works in f32; add --precision f32")
                                            : NULL;
}

static void take_scratch(void *context, void *d_scratch, size_t bytes) {
    (void)bytes;
    ((inverse_job *)context)->call.d_scratch = d_scratch;
}

bool invert_on_device(const lab_session *lab, const inverse_problem *problem, check_method method,
                      lab_array *x, lab_record *record) {
    size_t n = problem->n, bytes = n * n * element_bytes(problem->f64);
    inverse_job job = {.problem = problem,
                       .method = method,
                       .call = {problem->f64, (int)n, device_alloc(bytes), NULL},
                       .bytes = bytes,
                       .x = x};
    lab_job steps = {.context = &job,
                     .obstacle = obstacle,
                     .upload = upload,
                     .poison = poison,
                     .launch = launch,
                     .download = download,
                     .check = check,
                     .overwrites_inputs = true,
                     .work = 2e-6 * pow((double)n, 3),
                     .scratch_bytes = scratch_bytes,
                     .take_scratch = take_scratch};
    bool any_ran = ladder_run(lab, &steps, record);
    device_free(job.call.d_matrix);
    if (any_ran) describe_scores(&job.scores, &record->result);
    return any_ran;
}

lab_record *solve_generated(const lab_session *lab, size_t n, bool f64, check_method method) {
    lab_error never;
    inverse_problem problem = problem_generate(n, f64, lab->seed);
    lab_record *record = begin_record(lab, &problem, &never);
    lab_array x = new_matrix(n, f64);
    invert_on_cpu(&problem, false, &x, record, &never);
    invert_on_device(lab, &problem, method, &x, record);
    free(x.data);
    problem_free(&problem);
    return record;
}

double sweep_work(lab_sweep sweep) {
    double work = 0;
    for (uint64_t n = sweep.from; n <= sweep.to; n += sweep.step) work += pow((double)n, 3);
    return work;
}
