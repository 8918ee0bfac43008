#include "job.h"

#include <limits.h>
#include <math.h>

#include "ladder.h"
#include "solution.h"
#include "verdict.h"

typedef struct {
    const lab_session *lab;
    const reduce_reference *reference;
    reduce_call call;
    float *d_in;
    void *results;
    size_t result_bytes;
} reduce_job;

static const reduce_kernel *kernel_for(const lab_rung *rung, const reduce_problem *problem) {
    const reduce_rung *code = rung->code;
    return problem->algorithm == PARTIAL_SUMS ? code->scan : code->reduction;
}

static bool applies(const lab_rung *rung, const reduce_problem *problem) {
    return rung->on_request || kernel_for(rung, problem);
}

void warn_if_slow(lab_session *lab, const reduce_problem *problem) {
    double asked_ns = 0, run_ns = 0;
    for (const lab_rung *rung = reduce_ladder; rung->name; rung++) {
        if (!ladder_includes(lab, rung)) continue;
        asked_ns += rung->emulator_ns;
        if (applies(rung, problem)) run_ns += rung->emulator_ns;
    }
    double units = (double)problem->count * (problem->algorithm == PARTIAL_SUMS ? 2 : 1);
    ladder_warn_if_slow(lab, units * run_ns / asked_ns, INT_MAX);
}

/* A rung for the other kind of problem is shown, as skipped, only if --kernel named it. */
static bool is_shown(const lab_session *lab, const lab_rung *rung, const reduce_problem *problem) {
    bool is_named = lab->named_rungs >> (rung - reduce_ladder) & 1;
    return is_named || (ladder_includes(lab, rung) && applies(rung, problem));
}

static reduce_needs needs_of(const reduce_job *job, const lab_rung *rung) {
    const reduce_kernel *kernel = kernel_for(rung, job->reference->problem);
    return kernel ? kernel->needs(&job->call)
                  : (reduce_needs){0, job->reference->problem->student_depth};
}

static void upload(void *context, const lab_rung *rung) {
    (void)rung;
    const reduce_job *job = context;
    device_upload(job->d_in, job->reference->problem->values, job->call.count * sizeof(float));
}

static void poison(void *context, const lab_rung *rung) {
    (void)rung;
    const reduce_job *job = context;
    device_poison(job->call.d_out, job->result_bytes);
}

static int launch(void *context, const lab_rung *rung) {
    const reduce_job *job = context;
    const reduce_kernel *kernel = kernel_for(rung, job->reference->problem);
    if (kernel) return kernel->run(&job->call);
    size_t count = job->call.count;
    return solution_run(&(solution_call){
        .shape = {job->result_bytes, {count * sizeof(float)}, .whole = {(int64_t)count}},
        .d_out = job->call.d_out,
        .d_in = {job->d_in}});
}

static void download(void *context, const lab_rung *rung) {
    (void)rung;
    const reduce_job *job = context;
    device_download(job->results, job->call.d_out, job->result_bytes);
}

static lab_verdict check(void *context, const lab_rung *rung) {
    const reduce_job *job = context;
    return reference_check(job->reference, job->results, needs_of(job, rung).depth);
}

static char *obstacle(void *context, const lab_rung *rung) {
    const reduce_job *job = context;
    if (applies(rung, job->reference->problem)) return NULL;
    return text_format(job->call.algorithm == PARTIAL_SUMS ? "it makes one value, not prefixes"
                                                           : "it makes prefixes, not one value");
}

static size_t scratch_bytes(void *context, const lab_rung *rung) {
    return needs_of(context, rung).scratch_bytes;
}

static void take_scratch(void *context, void *d_scratch, size_t bytes) {
    const reduce_job *job = context;
    *job->call.scratch = (reduce_scratch){d_scratch, bytes, 0};
    if (bytes) device_zero(d_scratch, bytes);
}

static void describe_tuned(const reduce_job *job, lab_record *record) {
    const lab_run *tuned = record_find_run(record, "tuned");
    if (!tuned) return;
    const reduce_kernel *kernel =
        job->call.algorithm == PARTIAL_SUMS ? &tuned_scan : &tuned_reduction;
    fact_whole(&record->result, "tuned_scratch_bytes", NULL,
               (int64_t)kernel->needs(&job->call).scratch_bytes);
    double copy = isnan(tuned->rate) ? NAN : device_copy_speed(job->lab->device.l2_cache);
    if (isnan(copy)) return;
    fact_number(&record->result, "tuned_share_of_copy", NULL, tuned->rate / copy);
    fact_show_as(fact_number(&record->result, "copy_gb_per_s", "copy speed", copy),
                 "%.0f GB/s, of which tuned reaches %.0f%%", copy, 100 * tuned->rate / copy);
}

bool run_rungs(const lab_session *lab, const reduce_reference *reference, void *results,
               lab_record *record) {
    const reduce_problem *problem = reference->problem;
    reduce_scratch scratch;
    reduce_job job = {.lab = lab,
                      .reference = reference,
                      .d_in = device_alloc(problem->count * sizeof(float)),
                      .results = results,
                      .result_bytes = count_results(problem) * value_bytes(problem->function)};
    job.call = (reduce_call){problem->algorithm,
                             problem->function,
                             problem->count,
                             job.d_in,
                             device_alloc(job.result_bytes),
                             &scratch};
    record->rate_unit = "GB/s";
    record->rate_key = "gb_per_s";
    /* The rate counts the bytes that any method must move. */
    double bytes = (double)(problem->count * sizeof(float) + job.result_bytes);
    lab_job steps = {.context = &job,
                     .obstacle = obstacle,
                     .upload = upload,
                     .poison = poison,
                     .launch = launch,
                     .download = download,
                     .check = check,
                     .work = 1e-6 * bytes,
                     .scratch_bytes = scratch_bytes,
                     .take_scratch = take_scratch};
    bool any_ran = false;
    for (const lab_rung *rung = reduce_ladder; rung->name; rung++)
        if (is_shown(lab, rung, problem))
            any_ran |= !ladder_run_rung(lab, &steps, rung, record)->skipped;
    device_free(job.d_in);
    device_free(job.call.d_out);
    describe_tuned(&job, record);
    return any_ran;
}
