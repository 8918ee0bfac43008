#include "speed.h"

#include <unistd.h>

#include "../exercise/exercise.h"
#include "gather.h"
#include "problem.h"

enum { TIMED_TRIALS = 3 }; /* after one to warm up */
static const double DOUBT_OF_A_DIFFERENCE = 0.7;

/* Other programs may have taken the card's memory, or the card itself. */
static void require_sound_gpu(const solution *source, const trial_result *last) {
    if (last->verdict != TRIAL_BROKE || last->over) return;
    if (last->met_a_limit)
        die(EXIT_CANNOT, "the GPU could not run it: %s.", failure_of(last).summary);
    require_sound_machine(source, BUILD_GPU);
}

trial_result try_on_gpu(const solution *source) {
    int lock = lock_gpu(&source->setup->card);
    runner with = {source, .kind = BUILD_GPU};
    trial_result last = {0};
    const char *const *lists[] = {source->plan.trials, source->plan.large};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        for (const char *const *trial = lists[i]; *trial && last.verdict == TRIAL_RIGHT; trial++)
            with.is_large = i > 0, last = run_trial(&with, *trial, WORKER_GO);
    stop_runner(&with);
    close(lock);
    require_sound_gpu(source, &last);
    return last;
}

/* The median, or 0 unless every call is right. *last gets the last call, and *calls their count. */
static double time_solution(const solution *source, trial_result *last, int *calls) {
    runner with = {source, .kind = BUILD_GPU};
    double ms[TIMED_TRIALS + 1];
    *last = (trial_result){0};
    for (*calls = 0; *calls <= TIMED_TRIALS && last->verdict == TRIAL_RIGHT; ++*calls)
        *last = run_trial(&with, source->plan.timed, WORKER_GO), ms[*calls] = last->ms;
    stop_runner(&with);
    return last->verdict == TRIAL_RIGHT ? median(ms + 1, TIMED_TRIALS) : 0;
}

/* An exercise's ladder is its model solution, which a handout lacks. */
static int time_model(const solution *source, rung_time *times) {
    const char *path = exercise_file(source->task.lab, "solution.cu");
    if (!exists(path)) return 0;
    solution model = {source->task, source->plan, source->setup,
                      .placed = place_files(source->setup, gather_files(WORDS(path)))};
    trial_result last;
    int calls;
    if (solution_build(&model, BUILD_GPU).stage.state != PASSED ||
        !(times->ms = time_solution(&model, &last, &calls)))
        die(EXIT_CANNOT, "the model solution fails on this GPU. Run labgrade test here.");
    times->name = "model";
    return 1;
}

/* The ladder's own times for the timed trial. Returns how many; a handout has no ladder. */
static int time_ladder(const solution *source, rung_time *times) {
    const lab_task *task = &source->task;
    if (task->lab->folder) return time_model(source, times);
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

static void fail_on_gpu(const trial_result *failed, outcome *result) {
    result->stages[STAGE_SPEED] = (stage){NOT_RUN, "it needs right results", NULL};
    result->stages[STAGE_RESULTS] = failure_of(failed);
    result->progress = 1;
    result->progress_reason = "it is right on the emulator, and wrong on the GPU";
    add_flag(result, DOUBT_OF_A_DIFFERENCE,
             "Only the GPU shows it to be wrong. Without one it would have passed.");
}

/* Every timed call has new inputs and is checked, so a remembered answer is a wrong one. */
static void run_timed(const solution *source, outcome *result) {
    int lock = lock_gpu(&source->setup->card), calls;
    trial_result last;
    result->ms = time_solution(source, &last, &calls);
    if (last.verdict == TRIAL_RIGHT) {
        result->rung_count = time_ladder(source, result->rungs);
        result->stages[STAGE_SPEED] =
            (stage){PASSED, textf("%s ms on %s", format_figure(result->ms).text, last.problem),
                    describe_times(result)};
    }
    close(lock);
    if (last.verdict == TRIAL_RIGHT) return;
    require_sound_gpu(source, &last);
    if (calls > 1 && last.verdict == TRIAL_WRONG) {
        fail_on_gpu(&last, result);
        return;
    }
    /* A student without a GPU could not have tried this size, so it costs only the speed. */
    result->stages[STAGE_SPEED] = failure_of(&last);
    if (!last.over)
        add_flag(result, DOUBT_OF_A_DIFFERENCE, "It fails at the size that only a GPU times.");
}

void run_speed_stage(const solution *source, outcome *result) {
    trial_result last = try_on_gpu(source);
    if (last.over) result->stages[STAGE_SPEED] = failure_of(&last);
    else if (last.verdict != TRIAL_RIGHT) fail_on_gpu(&last, result);
    else if (source->plan.timed) run_timed(source, result);
}
