/* The host's part in `tuned`: it starts the rounds, and checks each new best on the CPU. */
#include <math.h>
#include <stdlib.h>

#include "host.h"
#include "reference.h"
#include "search.h"

enum { LONGEST_ROUND = 16, POLISH_STEPS = 8192, MOST_PATIENCE = 8 };

/* Shifting a point into the unit square rounds each coordinate by up to 2^-54. */
static const double TOLERANCE = 0x1p-51;

/* A round's size depends on no clock, so a seed and a number of steps fix the result. On the
 * emulator rounds are small, so that a time limit and Ctrl-C are soon noticed. */
static void plan_round(const packing_run *run, int64_t number, tuned_call *call) {
    const packing_task *task = &run->task;
    double longest = task->emulated
                         ? fmax(1, fmin(LONGEST_ROUND, 512.0 / task->points / task->configs))
                         : LONGEST_ROUND;
    call->round.first_step = run->steps;
    call->round.steps =
        (int)fmin(fmin(longest, (double)run->steps + 1), (double)(task->steps - run->steps));
    call->best = run->distance;
    call->most_polished = task->emulated ? 2 : 4 * task->multiprocessors;
    /* 1, 2, 1, 4, 1, 2, 1, 8: a packing that needs a long polish gets one now and then. */
    int patience = (int)fmin(MOST_PATIENCE, (double)(number & -number));
    call->polish_steps =
        patience *
        (task->emulated && task->points > 16 ? 8 * POLISH_STEPS / task->points : POLISH_STEPS);
}

static void take_candidate(packing_run *run, const tuned_call *call, int config) {
    int points = run->task.points;
    double xy[2 * MOST_POINTS], start = device_clock_ms();
    device_download(xy, call->d_candidates + 2 * (size_t)points * (size_t)config,
                    2 * (size_t)points * sizeof *xy);
    run->copy_ms += device_clock_ms() - start;
    if (first_outside(xy, points) >= 0) {
        search_judge(run,
                     verdict_failure("Point %d is outside the square.", first_outside(xy, points)));
        return;
    }
    lab_check check = check_begin(1, 1, (array_digits){0, 0});
    check_value(&check, 0, call->distances[config], search_offer(run, xy), TOLERANCE);
    search_judge(run, check_end(&check, NULL));
}

void optimise(packing_run *run, packing_scorer *scorer) {
    (void)scorer;
    const packing_task *task = &run->task;
    size_t configs = (size_t)task->configs, values = 2 * (size_t)task->points * configs;
    tuned_call call = {.round = {task->points, task->configs, task->seed, 0, 0},
                       .has_start = task->start != NULL,
                       .d_points = device_alloc(values * sizeof(float)),
                       .d_searches = device_alloc(configs * sizeof(packing_search)),
                       .d_candidates = device_alloc(values * sizeof(double)),
                       .d_distances = device_alloc(configs * sizeof(double)),
                       .distances = host_alloc(configs, sizeof(double))};
    float *xy = starting_points(task);
    double first[2 * MOST_POINTS];
    for (int i = 0; i < 2 * task->points; i++) first[i] = xy[i];
    search_begin(run);
    if (!task->start) search_offer(run, first); /* so that there is a result even after no steps */
    device_upload(call.d_points, xy, values * sizeof *xy);
    device_zero(call.d_searches, configs * sizeof(packing_search));
    for (int64_t number = 1; search_goes_on(run); number++) {
        plan_round(run, number, &call);
        device_poison(call.d_candidates, values * sizeof(double));
        device_timer_start();
        device_must(tuned_steps(&call));
        run->kernel_ms += device_timer_stop_ms();
        run->steps += call.round.steps;
        int leader = 0;
        for (int k = 0; k < task->configs; k++)
            if (isnan(call.distances[k]) || call.distances[k] > call.distances[leader]) leader = k;
        if (call.distances[leader] != 0) take_candidate(run, &call, leader);
    }
    device_free(call.d_points);
    device_free(call.d_searches);
    device_free(call.d_candidates);
    device_free(call.d_distances);
    free(call.distances);
    free(xy);
}
