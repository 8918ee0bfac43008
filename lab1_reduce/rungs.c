#include "rungs.h"

#include <math.h>
#include <string.h>

#include "ladder.h"

typedef struct {
    const lab_session *lab;
    const reduce_reference *reference;
    reduce_call call;
    float *d_in;
    const reduce_kernel *kernel; /* NULL for a student's */
    reduce_needs needs;
    void *results;
    size_t result_bytes;
} rung_job;

static const reduce_kernel *kernel_for(const lab_rung *rung, const reduce_problem *problem) {
    const reduce_rung *code = rung->code;
    return problem->algorithm == PARTIAL_SUMS ? code->scan : code->reduction;
}

static bool applies(const lab_rung *rung, const reduce_problem *problem) {
    return rung->on_request || kernel_for(rung, problem);
}

uint64_t rungs_for(const lab_session *lab, uint64_t asked, const reduce_problem *problem) {
    const char *names = flag_text(&lab->flags, "kernel");
    for (int i = 0; reduce_ladder[i].name; i++)
        if (!applies(&reduce_ladder[i], problem) &&
            !(names && strstr(names, reduce_ladder[i].name)))
            asked &= ~(UINT64_C(1) << i);
    return asked;
}

static void upload(void *context, const lab_rung *rung) {
    (void)rung;
    const rung_job *job = context;
    device_upload(job->d_in, job->reference->problem->values, job->call.count * sizeof(float));
}

static void poison(void *context, const lab_rung *rung) {
    (void)rung;
    const rung_job *job = context;
    device_poison(job->call.d_out, job->result_bytes);
}

static int launch(void *context, const lab_rung *rung) {
    (void)rung;
    const rung_job *job = context;
    return job->kernel ? job->kernel->run(&job->call)
                       : solve(job->d_in, job->call.d_out, job->call.count);
}

static void download(void *context, const lab_rung *rung) {
    (void)rung;
    const rung_job *job = context;
    device_download(job->results, job->call.d_out, job->result_bytes);
}

static lab_verdict check(void *context, const lab_rung *rung) {
    (void)rung;
    const rung_job *job = context;
    return reference_check(job->reference, job->results, job->needs.depth);
}

static char *find_obstacle(const rung_job *job, const lab_rung *rung) {
    if (!applies(rung, job->reference->problem))
        return text_format(job->call.algorithm == PARTIAL_SUMS
                               ? "it makes one value, not prefixes"
                               : "it makes prefixes, not one value");
    lab_error error;
    if (lab_has_room(job->lab, 0, (double)job->needs.scratch_bytes, "its scratch", &error))
        return NULL;
    return text_format("%s", error.message);
}

static bool run_rung(rung_job *job, const lab_rung *rung, size_t student_depth,
                     lab_record *record) {
    job->kernel = kernel_for(rung, job->reference->problem);
    job->needs = job->kernel ? job->kernel->needs(&job->call) : (reduce_needs){0, student_depth};
    char *obstacle = find_obstacle(job, rung);
    if (obstacle) {
        record_add_run(record, rung->name, rung->idea)->skipped = obstacle;
        return false;
    }
    reduce_scratch *scratch = job->call.scratch;
    *scratch = (reduce_scratch){NULL, job->needs.scratch_bytes, 0};
    if (scratch->bytes)
        device_zero(scratch->d_memory = device_alloc(scratch->bytes), scratch->bytes);
    /* The rate counts the bytes that any method must move. */
    double bytes = (double)(job->call.count * sizeof(float) + job->result_bytes);
    ladder_run_rung(
        job->lab,
        &(lab_job){job, NULL, upload, poison, launch, download, check, false, 1e-6 * bytes}, rung,
        record);
    device_free(scratch->d_memory);
    return true;
}

static void describe_tuned(const rung_job *job, lab_record *record) {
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

bool run_rungs(const lab_session *lab, const reduce_reference *reference, size_t student_depth,
               void *results, lab_record *record) {
    const reduce_problem *problem = reference->problem;
    reduce_scratch scratch;
    rung_job job = {.lab = lab,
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
    bool any_ran = false;
    for (const lab_rung *rung = reduce_ladder; rung->name; rung++)
        if (ladder_includes(lab, rung)) any_ran |= run_rung(&job, rung, student_depth, record);
    device_free(job.d_in);
    device_free(job.call.d_out);
    describe_tuned(&job, record);
    return any_ran;
}
