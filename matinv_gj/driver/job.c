#include "job.h"

#include <math.h>

#include "../rungs/inverse.h"
#include "ladder.h"
#include "solution.h"
#include "text.h"

typedef struct {
    const lab_session *lab;
    const inverse_problem *problem;
    check_method method;
    const inverse_kernel *kernel; /* of the rung that runs, or NULL for a student's `solve` */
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

static size_t kernel_scratch_bytes(const inverse_kernel *kernel, size_t n, bool f64) {
    return kernel ? kernel->scratch_bytes(n, f64) : n * n * element_bytes(f64);
}

size_t rung_least_scratch_bytes(const lab_rung *rung, size_t n, bool f64) {
    const inverse_kernel *kernel = rung->code;
    return kernel_scratch_bytes(kernel && kernel->leaner ? kernel->leaner : kernel, n, f64);
}

static size_t scratch_bytes(void *context, const lab_rung *rung) {
    (void)rung;
    const inverse_job *job = context;
    return kernel_scratch_bytes(job->kernel, job->problem->n, job->problem->f64);
}

static void poison(void *context, const lab_rung *rung) {
    const inverse_job *job = context;
    /* Steps that a sample leaves out record no pivots, and row 0 is always there. */
    if (job->lab->sampling && rung->code)
        device_zero(job->call.d_scratch, scratch_bytes(context, rung));
    device_poison(rung->code ? job->call.d_scratch : job->call.d_matrix,
                  scratch_bytes(context, rung));
}

static int launch(void *context, const lab_rung *rung) {
    const inverse_job *job = context;
    if (rung->code) return job->kernel->run(&job->call);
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

static char *choose_kernel(void *context, const lab_rung *rung) {
    inverse_job *job = context;
    job->kernel = rung->code;
    if (!job->kernel)
        return job->problem->f64 ? text_format("it works in f32; add --precision f32") : NULL;
    lab_error error;
    if (job->kernel->leaner &&
        !lab_has_room(job->lab, 0, (double)scratch_bytes(job, rung), "its scratch", &error)) {
        notice("%s runs the much slower in-place, because %s", rung->name, error.message);
        job->kernel = job->kernel->leaner;
    }
    return NULL;
}

static void take_scratch(void *context, void *d_scratch, size_t bytes) {
    (void)bytes;
    ((inverse_job *)context)->call.d_scratch = d_scratch;
}

bool invert_on_device(const lab_session *lab, const inverse_problem *problem, check_method method,
                      lab_array *x, lab_record *record) {
    size_t n = problem->n, bytes = n * n * element_bytes(problem->f64);
    inverse_job job = {.lab = lab,
                       .problem = problem,
                       .method = method,
                       .call = {problem->f64, (int)n, device_alloc(bytes), NULL},
                       .bytes = bytes,
                       .x = x};
    lab_job steps = {.context = &job,
                     .obstacle = choose_kernel,
                     .upload = upload,
                     .poison = poison,
                     .launch = launch,
                     .download = download,
                     .check = check,
                     .overwrites_inputs = true,
                     .work = 2e-6 * pow((double)n, 3),
                     .scratch_bytes = scratch_bytes,
                     .take_scratch = take_scratch};
    bool any_ran = ladder_run(lab, &steps, record) && !lab->sampling;
    device_free(job.call.d_matrix);
    if (any_ran) describe_scores(&job.scores, &record->result);
    return any_ran;
}
