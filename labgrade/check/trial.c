#include "trial.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../worker/protocol.h"
#include "problem.h"
#include "solution.h"
#include "whole_file.h"

enum { POISON = 0xFF };

/* How much later than the solution's own clock labgrade's may stop, on a busy machine. */
static const double CLOCK_SLACK_MS = 1;

static bool relay(process *from, process *to, uint64_t count, bool *is_poison) {
    unsigned char piece[1 << 16];
    for (size_t size; count > 0; count -= size) {
        size = count < sizeof piece ? count : sizeof piece;
        if (!process_receive(from, piece, size) || !process_send(to, piece, size)) return false;
        for (size_t i = 0; is_poison && *is_poison && i < size; i++)
            *is_poison = piece[i] == POISON;
    }
    return true;
}

static bool hears_ready(process *worker) {
    char word;
    return process_receive(worker, &word, 1) && word == WORKER_READY;
}

static bool refuse(trial_result *result, const char *summary, const char *detail) {
    result->verdict = TRIAL_WRONG;
    result->summary = summary;
    result->detail = detail;
    return false;
}

static bool broke(process *worker, trial_result *result) {
    if (!worker->has_ended) {
        refuse(result, "it wrote to labgrade's own channel", NULL);
    } else if (worker->status == KILLED && !worker->over) {
        die(EXIT_CANNOT,
            "the solution was killed, and not by labgrade. Is the machine out of memory?");
    } else if (!worker->over && strstr(process_output(worker), " crashed")) {
        refuse(result, "it crashed", NULL);
        result->has_crashed = true;
    } else {
        refuse(result,
               textf("it %s%s", process_fate(worker), worker->over ? "" : " before solve returned"),
               worker->over == OVER_TIME ? "Is a loop endless?" : NULL);
    }
    result->verdict = TRIAL_BROKE;
    return false;
}

trial_result greet_worker(process *worker) {
    trial_result result = {0};
    if (!hears_ready(worker)) broke(worker, &result);
    return result;
}

static bool read_report(process *worker, worker_report *report, trial_result *result) {
    if (!process_receive(worker, report, sizeof *report) || report->text_bytes > WORKER_MOST_TEXT)
        return false;
    char *text = host_alloc(report->text_bytes + 1, 1);
    bool is_whole = process_receive(worker, text, report->text_bytes);
    if (*text && (!result->findings || (report->faults && !result->has_faults)))
        result->findings = printable(text);
    free(text);
    result->has_faults |= report->faults != 0;
    result->has_launched |= report->launches != 0;
    report->error[sizeof report->error - 1] = '\0';
    return is_whole;
}

/* False when the trial cannot go on. */
static bool serve_call(process *lab, process *worker, const solution_shape *shape,
                       trial_result *result) {
    bool is_ready = process_send(worker, shape, sizeof *shape) &&
                    relay(lab, worker, shape->in_bytes[0] + shape->in_bytes[1], NULL) &&
                    hears_ready(worker);
    double start = host_clock_ms();
    is_ready = is_ready && process_send(worker, &(char){WORKER_GO}, 1) && hears_ready(worker);
    double own_ms = host_clock_ms() - start;
    worker_report report;
    bool is_poison = true;
    if (!is_ready || !read_report(worker, &report, result) ||
        (!*report.error && !relay(worker, lab, shape->out_bytes, &is_poison))) {
        if (lab->has_ended) require_verdict(judge_finish(lab));
        return broke(worker, result);
    }
    result->ms =
        isfinite(report.ms) && report.ms > fmax(0, own_ms - CLOCK_SLACK_MS) ? report.ms : own_ms;
    if (*report.error) {
        refuse(result, "CUDA reported an error", printable(report.error));
        result->verdict = TRIAL_BROKE;
        return false;
    }
    if (report.changed_inputs)
        return refuse(result, "solve changed its inputs",
                      "They are const. Copy them to memory of your own, from cudaMalloc.");
    return !is_poison ||
           refuse(result, "the result was never written",
                  "Fill in the kernel, launch it from solve, and store to the output there.\n"
                  "If you have, it leaves these elements out, or what it stores comes from memory "
                  "that\nnothing has written yet.");
}

trial_result run_trial(const lab_task *task, const char *scratch, const char *trial,
                       process *worker) {
    uint64_t seed = fresh_seed();
    process_plan plan = judge_plan(task, seed);
    words_split(&plan.command, task->source_flags);
    const char *problem = add_problem(&plan.command, task, trial, seed, scratch);
    process *lab = judge_start_remote(plan);

    trial_result result = {0};
    worker->seconds = 0;
    for (solution_shape shape; process_receive(lab, &shape, sizeof shape);)
        if (!serve_call(lab, worker, &shape, &result)) process_stop(lab);
    if (result.verdict == TRIAL_RIGHT) {
        lab_answer answer = judge_finish(lab);
        require_verdict(answer);
        if (answer.status != EXIT_AGREES) refuse(&result, "the result is wrong", answer.message);
    }
    result.summary =
        result.summary ? textf("%s, on %s", result.summary, problem) : textf("on %s", problem);
    return result;
}

int time_ladder(const lab_task *task, const check_setup *setup, const char *trial,
                rung_time *times) {
    const char *program = suite_path(textf("bin/%s", task->lab->name));
    if (!exists(program)) return 0;
    uint64_t seed = fresh_seed();
    process_plan plan = judge_plan(task, seed);
    plan.command.words[0] = program;
    words_split(&plan.command, task->source_flags);
    add_problem(&plan.command, task, trial, seed, setup->scratch);
    words_split(&plan.command,
                textf("--backend gpu --device %d --repeat 3 --kernel %s", setup->device,
                      task->lab->timed_rungs ? task->lab->timed_rungs : "all"));
    pass_on(&plan.environment, "CUDA_VISIBLE_DEVICES CUDA_DEVICE_ORDER");
    lab_answer answer = judge_run(plan);
    require_verdict(answer);
    if (answer.status != EXIT_AGREES)
        die(EXIT_CANNOT, "the lab's own kernels fail on this GPU: %s", answer.message);
    return read_rung_times(answer, times);
}
