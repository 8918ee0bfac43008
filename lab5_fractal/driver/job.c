#include "job.h"

#include <math.h>
#include <stdlib.h>

#include "canvas.h"
#include "hash.h"
#include "host.h"
#include "ladder.h"
#include "text.h"

enum { LARGEST_IN_REPORT = 1024 };

typedef struct {
    const fractal_view *view;
    const fractal_reference *reference;
    fractal_call call;
    lab_array counts;
    size_t excused;
    const lab_rung *last_rung;
    /* The first of the lab's own rungs that passed, which the rest must match exactly. */
    const lab_rung *model;
    uint64_t model_hash;
    size_t model_excused;
} fractal_job;

static void upload(void *context, const lab_rung *rung) {
    ((fractal_job *)context)->last_rung = rung;
}

static void poison(void *context, const lab_rung *rung) {
    (void)rung;
    const fractal_job *job = context;
    device_poison(job->call.d_counts, array_count(&job->counts) * sizeof(uint32_t));
}

static int launch(void *context, const lab_rung *rung) {
    fractal_call call = ((const fractal_job *)context)->call;
    call.d_ends = NULL; /* only the picture needs them */
    return ((const fractal_rung *)rung->code)->run(&call);
}

static void download(void *context, const lab_rung *rung) {
    (void)rung;
    const fractal_job *job = context;
    device_download(job->counts.data, job->call.d_counts,
                    array_count(&job->counts) * sizeof(uint32_t));
}

static lab_verdict check(void *context, const lab_rung *rung) {
    fractal_job *job = context;
    uint64_t hash =
        hash_bytes(HASH_START, job->counts.data, array_count(&job->counts) * sizeof(uint32_t));
    job->excused = job->model_excused;
    if (job->model && hash == job->model_hash) return (lab_verdict){.passed = true};
    lab_verdict verdict = check_counts(job->reference, &job->counts, &job->excused);
    if (!verdict.passed || rung->on_request) return verdict;
    if (job->model)
        return verdict_failure("Its counts are not exactly those of '%s'.", job->model->name);
    job->model = rung;
    job->model_hash = hash;
    job->model_excused = job->excused;
    return verdict;
}

/* A student's kernel gives only counts, so its picture has bands. */
static void draw(FILE *out, const char *path, void *context) {
    (void)path;
    const fractal_job *job = context;
    const fractal_view *view = job->view;
    fractal_call call = job->call;
    if (job->last_rung->on_request) call.d_ends = NULL;
    else device_must(((const fractal_rung *)job->last_rung->code)->run(&call));
    size_t bytes = count_pixels(view) * sizeof(uint32_t);
    uint32_t *d_image = device_alloc(bytes), *image = host_alloc(bytes, 1);
    device_must(paint_fractal(&call, view->palette, d_image, view->width, view->height));
    device_download(image, d_image, bytes);
    write_image(out, image, view->width, view->height);
    device_free(d_image);
    free(image);
}

/* A page gets the same view at a size that a browser can take. */
static void draw_for_report(fractal_job *job, lab_record *record) {
    fractal_view small = *job->view;
    double shrink = fmax(1, fmax(small.width, small.height) / LARGEST_IN_REPORT);
    small.width = (int)ceil(small.width / shrink);
    small.height = (int)ceil(small.height / shrink);
    fractal_job again = *job;
    again.view = &small;
    if (shrink > 1) {
        again.call = canvas_open(&small, true);
        device_must(launch(&again, again.last_rung));
    }
    FILE *png = text_open(&record->picture, &record->picture_bytes);
    draw(png, NULL, &again);
    text_close(png);
    if (shrink > 1) canvas_close(&again.call);
    record->caption =
        text_format("From '%s', with the imaginary axis pointing up. Black points never stop.",
                    job->last_rung->name);
}

static double sum_steps(const fractal_view *view, const uint32_t *counts, size_t size) {
    double steps = 0;
    for (size_t i = 0; i < size; i++) steps += steps_taken(view, counts[i]);
    return steps;
}

void run_ladder(const lab_session *lab, const fractal_reference *reference, lab_record *record) {
    const fractal_view *view = reference->view;
    size_t pixels = count_pixels(view);
    fractal_job job = {.view = view,
                       .reference = reference,
                       .call = canvas_open(view, lab_wants_picture(lab)),
                       .counts = array_matrix(ARRAY_U32, host_alloc(pixels, sizeof(uint32_t)),
                                              (size_t)view->height, (size_t)view->width)};
    double steps = sum_steps(view, reference->counts, reference->size) * (double)pixels /
                   (double)reference->size;
    fact_show_as(fact_number(&record->result, "steps", "steps", steps), "%s%.4g, or %s a pixel",
                 reference->indices ? "about " : "", steps,
                 format_figure(steps / (double)pixels).text);
    record->rate_unit = "Gsteps/s";
    record->rate_key = "gsteps_per_s";
    ladder_run(lab,
               &(lab_job){.context = &job,
                          .upload = upload,
                          .poison = poison,
                          .launch = launch,
                          .download = download,
                          .check = check,
                          .work = 1e-6 * steps},
               record);
    if (!lab->sampling) describe_check(reference, job.excused, record);
    if (lab->report_path && !lab->sampling) draw_for_report(&job, record);
    lab_save_outputs(lab, record, &job.counts, draw, &job);
    canvas_close(&job.call);
    free(job.counts.data);
}
