#include "speed.h"

#include <unistd.h>

#include "problem.h"

enum { TIMED_TRIALS = 3 }; /* after one to warm up */
static const double DOUBT_OF_A_DIFFERENCE = 0.7;

trial_result try_on_gpu(const solution *source) {
    int lock = lock_gpu(&source->setup->card);
    runner with = {source, .kind = BUILD_GPU};
    trial_result last = {0};
    const char *const *lists[] = {source->plan.trials, source->plan.large};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        for (const char *const *trial = lists[i]; *trial && last.verdict == TRIAL_RIGHT; trial++)
            last = run_trial(&with, *trial, WORKER_GO);
    stop_runner(&with);
    close(lock);
    /* Other programs may have taken the card's memory, or the card itself. */
    if (last.met_a_limit && !last.over)
        die(EXIT_CANNOT, "the GPU could not run it: %s.", failure_of(&last).summary);
    if (last.verdict == TRIAL_BROKE && !last.over) require_sound_machine(source, BUILD_GPU);
    return last;
}

/* The ladder's own times for the timed trial. Returns how many; a handout has no ladder. */
static int time_ladder(const solution *source, rung_time *times) {
    const lab_task *task = &source->task;
    const char *program = suite_path(textf("bin/%s", task->lab->name));
    if (!exists(program)) return 0;
    process_plan plan = judge_plan(task, task->seed);
    plan.command.words[0] = program;
    words_split(&plan.command, task->source_flags);
    add_problem(&plan.command, task, source->plan.timed, task->seed, source->setup->scratch);
    words_split(&plan.command,
                textf("--backend gpu --device %d --repeat 3 --kernel %s", source->setup->device,
                      task->lab->timed_rungs ? task->lab->timed_rungs : "all"));
    pass_on(&plan.environment, "CUDA_VISIBLE_DEVICES CUDA_DEVICE_ORDER");
    lab_answer answer = judge_run(plan);
    require_verdict(answer);
    if (answer.status != EXIT_AGREES)
        die(EXIT_CANNOT, "the lab's own kernels fail on this GPU: %s", answer.message);
    return read_rung_times(answer, times);
}

static const char *describe_times(const outcome *result) {
    const char *table = "";
    for (int i = 0; i < result->rung_count; i++)
        table = textf("%s%-11s %9s ms   yours takes %s times that\n", table, result->rungs[i].name,
                      format_figure(result->rungs[i].ms).text,
                      format_figure(result->ms / result->rungs[i].ms).text);
    return table;
}

/* Every timed call has new inputs and is checked, so a remembered answer is a wrong one. */
static trial_result run_timed(const solution *source, outcome *result) {
    int lock = lock_gpu(&source->setup->card);
    runner with = {source, .kind = BUILD_GPU};
    trial_result last = {0};
    double ms[TIMED_TRIALS + 1];
    for (int i = 0; i <= TIMED_TRIALS && last.verdict == TRIAL_RIGHT; i++)
        last = run_trial(&with, source->plan.timed, WORKER_GO), ms[i] = last.ms;
    stop_runner(&with);
    if (last.verdict == TRIAL_RIGHT) {
        result->ms = median(ms + 1, TIMED_TRIALS);
        result->rung_count = time_ladder(source, result->rungs);
    }
    close(lock);
    return last;
}

void run_speed_stage(const solution *source, outcome *result) {
    stage *speed = &result->stages[STAGE_SPEED];
    trial_result last = try_on_gpu(source);
    if (last.verdict == TRIAL_RIGHT && source->plan.timed) last = run_timed(source, result);
    if (last.verdict == TRIAL_RIGHT) {
        if (source->plan.timed)
            *speed =
                (stage){PASSED, textf("%s ms on %s", format_figure(result->ms).text, last.problem),
                        describe_times(result)};
    } else if (last.met_a_limit) {
        *speed = failure_of(&last);
    } else {
        *speed = (stage){NOT_RUN, "it needs right results", NULL};
        result->stages[STAGE_RESULTS] = failure_of(&last);
        result->progress = 1;
        result->progress_reason = "it is right on the emulator, and wrong on the GPU";
        add_flag(result, DOUBT_OF_A_DIFFERENCE,
                 "Only the GPU shows it to be wrong. Without one it would have passed.");
    }
}
