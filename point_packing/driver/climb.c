/* The host's part in the local search, for the first two rungs and for the CPU alone. */
#include <stdlib.h>
#include <string.h>

#include "../rungs/moves.h"
#include "hash.h"
#include "host.h"
#include "reference.h"
#include "search.h"

enum { CHECKED_EVERY = 64, LONGEST_ROUND = 1024, ROUND_MS = 50 };

typedef struct {
    packing_run *run;
    int points, configs;
    size_t point_bytes, score_bytes;
    float *xy, *scores;
    float *d_xy, *d_scores;
    packing_scorer *scorer;
    float offered; /* the best score so far */
} climb;

static climb open_climb(packing_run *run, packing_scorer *scorer, bool on_device) {
    const packing_task *task = &run->task;
    climb c = {.run = run,
               .points = task->points,
               .configs = task->configs,
               .scorer = scorer,
               .offered = -1};
    c.score_bytes = (size_t)c.configs * sizeof(float);
    c.point_bytes = 2 * (size_t)c.points * c.score_bytes;
    c.xy = starting_points(task);
    c.scores = host_alloc(c.score_bytes, 1);
    if (!on_device) return c;
    c.d_xy = device_alloc(c.point_bytes);
    c.d_scores = device_alloc(c.score_bytes);
    return c;
}

static void close_climb(climb *c) {
    c->run->hash = hash_bytes(HASH_START, c->xy, c->point_bytes);
    if (c->d_xy) device_free(c->d_xy), device_free(c->d_scores);
    free(c->xy);
    free(c->scores);
}

static float *point_of(const climb *c, int config, int point) {
    return c->xy + 2 * ((size_t)config * (size_t)c->points + (size_t)point);
}

static void offer_leader(climb *c) {
    int leader = 0;
    for (int k = 0; k < c->configs; k++)
        if (c->scores[k] > c->scores[leader]) leader = k;
    if (c->scores[leader] <= c->offered) return;
    /* The first offer would be the user's own start, only rounded to float. */
    bool is_the_start = c->offered < 0 && c->run->task.start;
    c->offered = c->scores[leader];
    if (is_the_start) return;
    double wide[2 * MOST_POINTS];
    for (int i = 0; i < 2 * c->points; i++) wide[i] = point_of(c, leader, 0)[i];
    search_offer(c->run, wide);
}

/* The search's clock stands still meanwhile. */
static void compare_with_cpu(const climb *c, const float *scores) {
    double start = device_clock_ms();
    search_judge(c->run, check_scores(scores, c->xy, c->points, c->configs));
    c->run->began_ms += device_clock_ms() - start;
}

static void timed_copy(const climb *c, void (*copy)(void *, const void *, size_t), void *to,
                       const void *from, size_t bytes) {
    double start = device_clock_ms();
    copy(to, from, bytes);
    device_wait();
    c->run->copy_ms += device_clock_ms() - start;
}

static void score_all(const climb *c, float *scores, bool checked) {
    if (!c->d_xy) {
        c->scorer(scores, c->xy, c->points, c->configs);
        return;
    }
    if (checked) device_poison(c->d_scores, c->score_bytes);
    timed_copy(c, device_upload, c->d_xy, c->xy, c->point_bytes);
    device_timer_start();
    device_must(c->scorer(c->d_scores, c->d_xy, c->points, c->configs));
    c->run->kernel_ms += device_timer_stop_ms();
    timed_copy(c, device_download, scores, c->d_scores, c->score_bytes);
    if (checked) compare_with_cpu(c, scores);
}

static void climb_on_host(climb *c) {
    packing_run *run = c->run;
    float *new_scores = host_alloc(c->score_bytes, 1);
    struct {
        float *point, x, y;
    } *undo = host_alloc((size_t)c->configs, sizeof *undo);
    search_begin(run);
    score_all(c, c->scores, true);
    run->kernel_ms = run->copy_ms = 0; /* that was the warm-up */
    run->began_ms = device_clock_ms();
    for (offer_leader(c); search_goes_on(run); offer_leader(c), run->steps++) {
        for (int k = 0; k < c->configs; k++) {
            packing_move move = choose_move(step_bits(run->task.seed, k, run->steps), c->points);
            float *point = undo[k].point = point_of(c, k, move.point);
            point[0] = moved(undo[k].x = point[0], move.dx);
            point[1] = moved(undo[k].y = point[1], move.dy);
        }
        score_all(c, new_scores, run->steps < CHECKED_EVERY || run->steps % CHECKED_EVERY == 0);
        for (int k = 0; k < c->configs; k++) {
            if (new_scores[k] >= c->scores[k]) c->scores[k] = new_scores[k];
            else undo[k].point[0] = undo[k].x, undo[k].point[1] = undo[k].y;
        }
    }
    if (c->d_xy) compare_with_cpu(c, c->scores);
    free(new_scores);
    free(undo);
}

void climb_with_copies(packing_run *run, packing_scorer *scorer) {
    climb c = open_climb(run, scorer, true);
    climb_on_host(&c);
    close_climb(&c);
}

void climb_on_cpu(packing_run *run) {
    climb c = open_climb(run, cpu_scores, false);
    climb_on_host(&c);
    close_climb(&c);
}

/* The host looks in between rounds, which grow while they are quick. Their lengths do not change
 * the search. The first has no steps, and is the warm-up. */
void climb_on_device(packing_run *run, packing_scorer *scorer) {
    climb c = open_climb(run, scorer, true);
    search_begin(run);
    timed_copy(&c, device_upload, c.d_xy, c.xy, c.point_bytes);
    int length = 0;
    do {
        int64_t left = run->task.steps - run->steps;
        packing_round round = {c.points, c.configs, run->task.seed, run->steps,
                               left < length ? (int)left : length};
        device_poison(c.d_scores, c.score_bytes);
        device_timer_start();
        device_must(resident_steps(round, c.d_xy, c.d_scores));
        double ms = device_timer_stop_ms();
        timed_copy(&c, device_download, c.xy, c.d_xy, c.point_bytes);
        timed_copy(&c, device_download, c.scores, c.d_scores, c.score_bytes);
        compare_with_cpu(&c, c.scores);
        offer_leader(&c);
        run->steps += round.steps;
        if (length) run->kernel_ms += ms;
        if (length == 0 || (ms < ROUND_MS && length < LONGEST_ROUND))
            length = length ? 4 * length : 1;
    } while (search_goes_on(run));
    close_climb(&c);
}
