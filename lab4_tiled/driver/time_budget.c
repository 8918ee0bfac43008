/* The largest W that a rung finishes within a time budget. */
#include <math.h>
#include <stdlib.h>

#include "experiments.h"
#include "host.h"
#include "progress.h"
#include "text.h"

enum { FIRST_WIDTH = 32, LONG_ENOUGH_MS = 100, ESTIMATED_WIDTH = 2048, CONFIRM_TRIES = 3 };

/* A run of width W takes kernel_ms (W / width)^power + transfer_ms (W / width)^2. */
typedef struct {
    size_t width;
    double kernel_ms, transfer_ms, power;
    size_t most; /* the largest W for which it holds, which memory sets */
} time_model;

static double predict_ms(const time_model *model, size_t width) {
    double scale = (double)width / (double)model->width;
    return model->kernel_ms * pow(scale, model->power) + model->transfer_ms * scale * scale;
}

static size_t width_within(const time_model *model, double ms) {
    size_t low = 0, high = model->most + 1;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(predict_ms(model, middle) <= ms ? &low : &high) = middle;
    }
    return low;
}

/* Only timed: --confirm is the run that is checked. */
static time_model time_short_run(const lab_session *lab, mat_problem problem, const lab_rung *rung,
                                 bool on_tensor_cores) {
    time_model model = {problem.width, 0, 0, problem.plan.products ? 3 : 2, 0};
    mat_make_inputs(lab, &problem);
    mat_job job = mat_job_open(lab, &problem, NULL);
    size_t workspace = on_tensor_cores ? mat_workspace_bytes(rung, &problem) : 0;
    job.d_workspace = workspace ? device_alloc(workspace) : NULL;
    lab_job steps = mat_job_for_ladder(&job);
    for (int run = lab->emulated; run < 2; run++) { /* on a GPU the first run warms up */
        double start = device_clock_ms();
        steps.upload(&job, rung);
        device_timer_start();
        device_must(steps.launch(&job, rung));
        model.kernel_ms = device_timer_stop_ms();
        steps.download(&job, rung);
        model.transfer_ms = fmax(0, device_clock_ms() - start - model.kernel_ms);
    }
    device_free(job.d_workspace);
    mat_job_close(&job);
    mat_free_inputs(&problem);
    return model;
}

/* Doubles W until the fixed costs of a run no longer matter. The width is 0 if the rung cannot run
 * in that way. */
static time_model fit_one_way(const lab_session *lab, mat_problem problem, const lab_rung *rung,
                              double budget_ms, bool on_tensor_cores) {
    const mat_kernels *kernels = rung->code;
    time_model model = {0};
    if (on_tensor_cores ? !kernels->tensor : kernels->tensor && !kernels->product) return model;
    size_t most = largest_fitting_width(lab, problem, on_tensor_cores ? rung : NULL);
    most -= most / 200; /* free memory drifts */
    size_t first = lab->estimating ? ESTIMATED_WIDTH : FIRST_WIDTH;
    for (problem.width = most < first ? most : first; problem.width > 0 && problem.width <= most;
         problem.width *= 2) {
        if (on_tensor_cores && kernels->tensor->obstacle((int)problem.width)) continue;
        model = time_short_run(lab, problem, rung, on_tensor_cores);
        model.most = most;
        if (lab->estimating ||
            predict_ms(&model, model.width) >= fmin(LONG_ENOUGH_MS, budget_ms / 4))
            break;
    }
    return model;
}

/* Tensor cores are faster, but their workspace leaves less room. */
static time_model fit(const lab_session *lab, mat_problem problem, const lab_rung *rung,
                      double budget_ms) {
    progress_begin(rung->name);
    time_model plain = fit_one_way(lab, problem, rung, budget_ms, false);
    time_model tensor = fit_one_way(lab, problem, rung, budget_ms, true);
    progress_end();
    bool tensor_wins = width_within(&tensor, budget_ms) > width_within(&plain, budget_ms);
    return tensor_wins || plain.width == 0 ? tensor : plain;
}

/* A real, checked run. If it overshoots, it becomes the model and a smaller W is tried. */
static lab_record *confirm_width(lab_session *lab, mat_problem problem, const lab_rung *rung,
                                 double budget_ms, time_model model, size_t *width) {
    uint64_t all_rungs = lab->rungs;
    lab->rungs = UINT64_C(1) << (rung - lab->info->ladder);
    lab_record *record;
    for (int attempt = 1;; attempt++) {
        mat_problem sized = problem;
        sized.width = *width;
        record = mat_solve(lab, &sized);
        const lab_run *run = record->runs;
        if (!run->verdict.passed || run->total_ms <= budget_ms || attempt == CONFIRM_TRIES) break;
        model = (time_model){*width, run->kernel_ms, run->total_ms - run->kernel_ms, model.power,
                             *width};
        size_t smaller = width_within(&model, 0.97 * budget_ms);
        if (smaller == 0) break;
        notice("W = %zu took %s s, over the budget. Trying %zu.", *width,
               format_figure(run->total_ms / 1000).text, smaller);
        *width = smaller;
        record_free(record);
    }
    lab->rungs = all_rungs;
    return record;
}

static void add_estimate(fact *list, const lab_rung *rung, const time_model *model, size_t width) {
    double seconds = predict_ms(model, width) / 1000;
    fact *entry = fact_group(list, NULL, NULL);
    fact_text(entry, "kernel", NULL, "%s", rung->name);
    fact_whole(entry, "largest_size", NULL, (int64_t)width);
    fact_text(entry, "limited_by", NULL, width == model->most ? "memory" : "time");
    fact_number(entry, "predicted_seconds", NULL, seconds);
    fact_whole(entry, "fitted_at_size", NULL, (int64_t)model->width);
}

lab_record *find_time_limit(lab_session *lab, mat_problem problem, double seconds, bool confirm) {
    if (largest_fitting_width(lab, problem, NULL) == 0)
        die(EXIT_CANNOT, "the device has no memory free.");

    time_model models[LAB_MOST_RUNGS] = {{0}};
    const lab_rung *ladder = lab->info->ladder, *last = NULL;
    for (const lab_rung *rung = ladder; rung->name; rung++) {
        if (!ladder_includes(lab, rung)) continue;
        models[rung - ladder] = fit(lab, problem, rung, 1000 * seconds);
        if (models[rung - ladder].width > 0) last = rung;
    }
    if (!last) die(EXIT_CANNOT, "none of these kernels can run here. A plain run says why.");
    time_model model = models[last - ladder];
    size_t width = width_within(&model, 1000 * seconds);
    lab_record *record;
    if (confirm && width > 0) {
        record = confirm_width(lab, problem, last, 1000 * seconds, model, &width);
    } else {
        problem.width = 0;
        record = mat_new_record(lab, &problem);
        snprintf(record->summary, sizeof record->summary, "time budget");
    }

    char *title =
        text_format("Largest W in %g s%s, transfers included", seconds,
                    lab->estimating ? format_short(" as estimated for %.70s", lab->card.name).text
                    : lab->emulated ? " of the emulator's time"
                                    : "");
    fact *budget = fact_group(&record->result, "time_budget", title);
    free(title);
    fact_number(budget, "seconds", NULL, seconds);
    fact *list = fact_list(budget, "kernels", NULL);
    for (const lab_rung *rung = ladder; rung->name; rung++) {
        if (!ladder_includes(lab, rung)) continue;
        const time_model *own = &models[rung - ladder];
        if (own->width == 0) {
            fact_text(budget, NULL, rung->name, "skipped: it cannot run here");
            continue;
        }
        size_t largest = width_within(own, 1000 * seconds);
        add_estimate(list, rung, own, largest);
        if (largest == own->most)
            fact_text(budget, NULL, rung->name, "%6zu, where memory runs out after about %s s",
                      largest, format_figure(predict_ms(own, largest) / 1000).text);
        else
            fact_text(budget, NULL, rung->name, "%6zu, estimated from runs up to W = %zu", largest,
                      own->width);
    }
    if (record->runs && !record->runs->skipped) {
        double took = record->runs->total_ms / 1000;
        fact_whole(budget, "confirmed_size", NULL, (int64_t)width);
        fact_number(budget, "confirmed_seconds", NULL, took);
        fact_show_as(fact_flag(budget, "within_budget", "real run", took <= seconds),
                     "%6zu took '%s' %s s, %s the budget", width, last->name,
                     format_figure(took).text, took <= seconds ? "within" : "over");
    }
    return record;
}
