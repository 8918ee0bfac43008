#include "job.h"

#include <stdlib.h>

#include "../rungs/vector_add.h"
#include "host.h"
#include "ladder.h"

typedef struct {
    const addition *problem;
    size_t bytes;
    float *z, *d_x, *d_y, *d_z;
} add_job;

static void upload(void *context, const lab_rung *rung) {
    (void)rung;
    const add_job *job = context;
    device_upload(job->d_x, job->problem->x, job->bytes);
    device_upload(job->d_y, job->problem->y, job->bytes);
}

static void poison(void *context, const lab_rung *rung) {
    (void)rung;
    const add_job *job = context;
    device_poison(job->d_z, job->bytes);
}

static int launch(void *context, const lab_rung *rung) {
    const add_job *job = context;
    return ((const add_kernels *)rung->code)
        ->add(job->d_x, job->d_y, job->d_z, job->problem->count);
}

static void download(void *context, const lab_rung *rung) {
    (void)rung;
    const add_job *job = context;
    device_download(job->z, job->d_z, job->bytes);
}

static lab_verdict check(void *context, const lab_rung *rung) {
    (void)rung;
    const add_job *job = context;
    lab_array z = array_vector(ARRAY_F32, job->z, job->problem->count);
    return check_sums(job->problem, &z);
}

void run_additions(const lab_session *lab, const addition *problem, lab_record *record) {
    size_t bytes = problem->count * sizeof(float);
    add_job job = {.problem = problem,
                   .bytes = bytes,
                   .z = host_alloc(bytes, 1),
                   .d_x = device_alloc(bytes),
                   .d_y = device_alloc(bytes),
                   .d_z = device_alloc(bytes)};
    lab_job steps = {.context = &job,
                     .upload = upload,
                     .poison = poison,
                     .launch = launch,
                     .download = download,
                     .check = check,
                     .work = 3e-6 * (double)bytes};
    ladder_run(lab, &steps, record);
    lab_array z = array_vector(ARRAY_F32, job.z, problem->count);
    lab_save_result(lab, record, "z", &z);
    device_free(job.d_x);
    device_free(job.d_y);
    device_free(job.d_z);
    free(job.z);
}
