#include "job.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

#include "host.h"
#include "ladder.h"
#include "progress.h"
#include "text.h"

enum {
    USUAL_CONFIGS = 128,
    EMULATED_SEARCHES = 8,
    USUAL_STEPS = 300,
    USUAL_TUNED_STEPS = 32,
    SECONDS_FOR_A_TARGET = 60
};

/* The CPU alone repeats the local search if that is at most this many distances. */
static const double MOST_CPU_PAIRS = 2e9;

static bool is_optimiser(const lab_rung *rung) {
    return ((const packing_rung *)rung->code)->run == optimise;
}

packing_task task_for(const lab_session *lab, const packing_options *options, const lab_rung *rung,
                      bool is_last) {
    packing_task task = {.points = options->points,
                         .configs = options->configs ? options->configs : USUAL_CONFIGS,
                         .seed = lab->seed,
                         .start = options->start,
                         .steps = options->steps,
                         .seconds = isnan(options->seconds) ? INFINITY : options->seconds,
                         .target = isnan(options->target) ? INFINITY : options->target,
                         .multiprocessors = lab->device.multiprocessors,
                         .emulated = lab->emulated};
    if (is_optimiser(rung) && !options->configs)
        task.configs = lab->emulated ? EMULATED_SEARCHES
                                     : task.multiprocessors *
                                           tuned_searches_a_multiprocessor(
                                               task.points, lab->device.threads_per_multiprocessor);
    if (!is_last) task.seconds /= 10;
    if (options->steps >= 0) return task;
    bool is_open_ended = is_last && (isfinite(task.seconds) || isfinite(task.target));
    task.steps = is_open_ended ? INT64_MAX : is_optimiser(rung) ? USUAL_TUNED_STEPS : USUAL_STEPS;
    if (is_open_ended && !isfinite(task.seconds)) task.seconds = SECONDS_FOR_A_TARGET;
    return task;
}

void describe_options(const packing_options *options, lab_record *record) {
    fact *problem = &record->problem;
    fact_whole(problem, "configs", NULL,
               options->configs ? options->configs : USUAL_CONFIGS); /* as asked */
    fact_number(problem, "steps", NULL, options->steps >= 0 ? (double)options->steps : NAN);
    fact_show_as(fact_number(problem, "time_limit", isnan(options->seconds) ? NULL : "time limit",
                             options->seconds),
                 "%g s", options->seconds);
    fact_show_as(
        fact_number(problem, "target", isnan(options->target) ? NULL : "target", options->target),
        "%.15g", options->target);
}

static bool can_run(const lab_session *lab, const packing_options *options, const lab_rung *rung) {
    return ladder_includes(lab, rung) &&
           options->points <= ((const packing_rung *)rung->code)->most_points;
}

void require_room(const lab_session *lab, const packing_options *options) {
    for (const lab_rung *rung = packing_ladder; rung->name; rung++) {
        if (!can_run(lab, options, rung)) continue;
        packing_task task = task_for(lab, options, rung, false);
        double each = task.points * ((const packing_rung *)rung->code)->device_bytes_a_point + 24.0;
        lab_require_room(lab, task.configs * (8.0 * task.points + 24), task.configs * each,
                         format_short("a search of %d configurations", task.configs).text);
    }
}

/* A search is made once, unless --repeat asks for the median of several. */
static void run_rung(const lab_session *lab, const lab_rung *rung, packing_task task,
                     packing_run *run) {
    const packing_rung *code = rung->code;
    int repeats = lab->repeat ? lab->repeat : 1, done = 0;
    double *kernel_ms = host_alloc((size_t)repeats, sizeof(double)),
           *total_ms = host_alloc((size_t)repeats, sizeof(double));
    device_range_begin(rung->name);
    *run = (packing_run){0};
    do {
        packing_run again = {.name = rung->name, .task = task};
        code->run(&again, code->scorer);
        kernel_ms[done] = again.kernel_ms;
        total_ms[done] = again.total_ms;
        if (done > 0 && was_interrupted() && again.verdict.passed) {
            free(again.gains); /* a repeat that was cut short knows less than the run before */
            break;
        }
        free(run->gains); /* NOLINT(clang-analyzer-unix.Malloc): it loses the copy below */
        *run = again;
        done++;
    } while (done < repeats && run->verdict.passed && !was_interrupted());
    run->kernel_ms = median(kernel_ms, done);
    run->total_ms = median(total_ms, done);
    device_range_end();
    progress_end();
    free(kernel_ms);
    free(total_ms);
}

static void warn_if_slow(const lab_rung *rung, const packing_task *task) {
    double pairs = (double)task->steps * task->configs * task->points * task->points;
    double seconds = 1e-9 * rung->emulator_ns * pairs / fmin(task->configs, omp_get_max_threads());
    if (task->emulated && !isfinite(task->seconds) && seconds > 60)
        notice("'%s' will take the emulator about %s. Fewer --steps or a --time-limit is quicker.",
               rung->name, format_seconds(seconds).text);
}

/* Returns the steps that it made, or -1. */
static int64_t time_the_cpu(const packing_run *model, lab_record *record) {
    packing_task task = model->task;
    task.steps = model->steps;
    task.seconds = fmax(task.seconds / 10, 0.1); /* it must not stretch a time limit much */
    if ((double)task.steps * task.configs * task.points * task.points / 2 > MOST_CPU_PAIRS)
        return -1;
    packing_run run = {.name = "CPU", .task = task};
    climb_on_cpu(&run);
    progress_end();
    free(run.gains);
    if (run.steps < task.steps) return -1;
    record->cpu_ms = run.total_ms;
    record->baseline = "the same steps on one plain C thread";
    return run.steps;
}

static const lab_rung *last_to_run(const lab_session *lab, const packing_options *options) {
    const lab_rung *last = NULL;
    for (const lab_rung *rung = packing_ladder; rung->name; rung++)
        if (can_run(lab, options, rung)) last = rung;
    return last;
}

int run_searches(const lab_session *lab, const packing_options *options, packing_run *runs,
                 lab_record *record) {
    int count = 0;
    int64_t cpu_steps = -1;
    lab_take_other_findings(record);
    for (const lab_rung *rung = packing_ladder; rung->name; rung++) {
        if (!ladder_includes(lab, rung)) continue;
        lab_run *row = record_add_run(record, rung->name, rung->idea);
        if (!can_run(lab, options, rung))
            row->skipped =
                text_format("%d points need %d threads in one block, and a block has at most %d",
                            options->points, options->points * options->points,
                            MOST_TABLE_POINTS * MOST_TABLE_POINTS);
        else if (count > 0 && was_interrupted()) row->skipped = text_format("interrupted");
        if (row->skipped) continue;
        packing_task task = task_for(lab, options, rung, rung == last_to_run(lab, options));

        warn_if_slow(rung, &task);
        packing_run *run = &runs[count++];
        run_rung(lab, rung, task, run);
        if (count == 1 && !is_optimiser(rung) && run->verdict.passed && !was_interrupted() &&
            !lab->estimating)
            cpu_steps = time_the_cpu(run, record);
        bool is_twin =
            count == 2 && !rung->on_request && !is_optimiser(rung) && run->steps == runs[0].steps;
        if (is_twin && runs[0].verdict.passed && run->hash != runs[0].hash)
            search_judge(run, verdict_failure("Its configurations are not exactly those of '%s'.",
                                              runs[0].name));
        row->verdict = run->verdict;
        lab_take_findings(row);
        row->kernel_ms = run->kernel_ms;
        row->total_ms = run->total_ms;
        row->has_baseline = !is_optimiser(rung) && run->steps == cpu_steps && run->steps > 0;
    }
    return count;
}
