#include "search.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host.h"
#include "progress.h"
#include "reference.h"
#include "text.h"

enum { LOG_EVERY_MS = 2000 };

static volatile sig_atomic_t interrupted;

/* Two signals may come for one Ctrl-C, so only a third gives up on the round in hand. */
static void on_interrupt(int number) {
    if (++interrupted < 3) return;
    signal(number, SIG_DFL);
    raise(number);
}

void catch_interrupts(void) {
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool was_interrupted(void) { return interrupted != 0; }

float *starting_points(const packing_task *task) {
    size_t each = 2 * (size_t)task->points, count = each * (size_t)task->configs;
    float *xy = host_alloc(count, sizeof *xy);
    if (!task->start) random_fill(xy, count, task->seed, 0, (lab_range){0, 1});
    for (size_t i = 0; task->start && i < count; i++) xy[i] = (float)task->start[i % each];
    return xy;
}

void search_begin(packing_run *run) {
    run->distance = -1;
    run->verdict = (lab_verdict){.passed = true};
    run->began_ms = run->shown_ms = device_clock_ms();
    if (run->task.start) search_offer(run, run->task.start);
}

double search_offer(packing_run *run, const double *xy) {
    double distance = least_distance(xy, run->task.points);
    if (!(distance > run->distance)) return distance;
    memcpy(run->best, xy, 2 * (size_t)run->task.points * sizeof *xy);
    run->distance = distance;
    run->gains = host_resize(run->gains, run->gain_count + 1, sizeof *run->gains);
    run->gains[run->gain_count++] = (packing_gain){device_clock_ms() - run->began_ms, distance};
    progress_begin(format_short("%s, best so far %.12f", run->name, distance).text);
    return distance;
}

/* A terminal has the progress line. A log gets a line now and then, when there is news. */
static void log_progress(packing_run *run, double now_ms) {
    bool has_news =
        run->gain_count && run->began_ms + run->gains[run->gain_count - 1].ms >= run->shown_ms;
    if (!has_news || now_ms - run->shown_ms < LOG_EVERY_MS || isatty(STDERR_FILENO)) return;
    notice("%s, best so far %.12f after %.0f s", run->name, run->distance,
           (now_ms - run->began_ms) / 1000);
    run->shown_ms = now_ms;
}

bool search_goes_on(packing_run *run) {
    const packing_task *task = &run->task;
    double now_ms = device_clock_ms();
    run->total_ms = now_ms - run->began_ms;
    log_progress(run, now_ms);
    run->stop = !run->verdict.passed                    ? "wrong"
                : reaches(run->distance, task->target)  ? "target"
                : run->steps >= task->steps             ? "steps"
                : was_interrupted()                     ? "interrupted"
                : run->total_ms >= 1000 * task->seconds ? "time"
                                                        : NULL;
    return !run->stop;
}

void search_judge(packing_run *run, lab_verdict verdict) {
    lab_verdict *kept = &run->verdict;
    bool is_worse =
        !verdict.passed || verdict.error * kept->tolerance >= kept->error * verdict.tolerance;
    if (kept->passed && is_worse) *kept = verdict;
    else free(verdict.mismatch);
}
