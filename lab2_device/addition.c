#include "addition.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "host.h"
#include "ladder.h"
#include "text.h"
#include "vector_add.h"

typedef struct {
    size_t count, bytes;
    float *x, *y, *z, *d_x, *d_y, *d_z;
    double *expected;
} addition;

static lab_array as_vector(float *values, size_t count) {
    return (lab_array){
        .type = ARRAY_F32, .rows = count, .cols = 1, .is_vector = true, .data = values};
}

/* One addition rounds once, by at most 2^-24 of its result. */
static lab_verdict compare(const addition *a, const lab_array *z) {
    if (array_count(z) != a->count || (z->rows > 1 && z->cols > 1))
        return verdict_failure("The shape is wrong: the file holds %zux%zu values, and z has %zu.",
                               z->rows, z->cols, a->count);
    lab_check check = check_begin(a->count, 1, z->digits);
    for (size_t i = 0; i < a->count; i++)
        check_value(&check, i, array_get(z, i), a->expected[i], 0x1p-24 * fabs(a->expected[i]));
    return check_end(&check, NULL);
}

static void upload(void *context, const lab_rung *rung) {
    (void)rung;
    const addition *a = context;
    device_upload(a->d_x, a->x, a->bytes);
    device_upload(a->d_y, a->y, a->bytes);
}

static void poison(void *context, const lab_rung *rung) {
    (void)rung;
    const addition *a = context;
    device_poison(a->d_z, a->bytes);
}

static int launch(void *context, const lab_rung *rung) {
    const addition *a = context;
    return ((const add_kernels *)rung->code)->add(a->d_x, a->d_y, a->d_z, a->count);
}

static void download(void *context, const lab_rung *rung) {
    (void)rung;
    const addition *a = context;
    device_download(a->z, a->d_z, a->bytes);
}

static lab_verdict check(void *context, const lab_rung *rung) {
    (void)rung;
    const addition *a = context;
    lab_array z = as_vector(a->z, a->count);
    return compare(a, &z);
}

static void run_on_device(lab_session *lab, addition *a, lab_record *record) {
    ladder_warn_if_slow(lab, (double)a->count, INT_MAX);
    a->z = host_alloc(a->count, sizeof(float));
    a->d_x = device_alloc(a->bytes);
    a->d_y = device_alloc(a->bytes);
    a->d_z = device_alloc(a->bytes);
    lab_job job = {.context = a,
                   .upload = upload,
                   .poison = poison,
                   .launch = launch,
                   .download = download,
                   .check = check,
                   .work = 3e-6 * (double)a->bytes};
    ladder_run(lab, &job, record);
    lab_array z = as_vector(a->z, a->count);
    lab_save_result(lab, record, "z", &z);
    device_free(a->d_x);
    device_free(a->d_y);
    device_free(a->d_z);
    free(a->z);
}

static addition make_inputs(const lab_session *lab, size_t count, lab_record *record) {
    addition a = {.count = count};
    a.x = lab_read_vector(lab, -1, &a.count, record);
    lab_error error;
    double bytes = (double)a.count * sizeof(float);
    if (!lab_has_room(lab, 6 * bytes, 3 * bytes, format_short("N = %zu", a.count).text, &error))
        die(error.status, "%s", error.message);
    a.bytes = a.count * sizeof(float);
    lab_range range = {-1, 1};
    if (!a.x) random_fill(a.x = host_alloc(a.count, sizeof(float)), a.count, lab->seed, 0, range);
    random_fill(a.y = host_alloc(a.count, sizeof(float)), a.count, lab->seed, 1, range);
    lab_array x = as_vector(a.x, a.count), y = as_vector(a.y, a.count);
    lab_save_input(lab, -1, "x", &x);
    lab_save_input(lab, -1, "y", &y);
    return a;
}

void sample_addition(lab_session *lab, size_t count, lab_record *record) {
    addition a = make_inputs(lab, count, record);
    snprintf(record->summary, sizeof record->summary, "%zu additions", a.count);
    fact_show_as(fact_whole(&record->problem, "size", "addition", (int64_t)a.count), "%zu floats",
                 a.count);
    record->rate_unit = "GB/s";
    record->rate_key = "gb_per_s";

    a.expected = host_alloc(a.count, sizeof(double));
    for (int run = 0; run < 2; run++) { /* the first run also maps pages */
        double start = host_clock_ms();
        for (size_t i = 0; i < a.count; i++) a.expected[i] = (double)a.x[i] + a.y[i];
        record->cpu_ms = host_clock_ms() - start;
    }
    record->baseline = "one plain C thread";

    if (lab->verifying) {
        lab_array answer = lab_read_answer(lab, -1, WANT_VECTOR);
        record_add_run(record, "verify", flag_text(&lab->flags, "verify"))->verdict =
            compare(&a, &answer);
        free(answer.data);
    } else {
        run_on_device(lab, &a, record);
    }
    free(a.x);
    free(a.y);
    free(a.expected);
}
