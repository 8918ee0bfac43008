#include "source.h"

#include <string.h>

#include "choices.h"
#include "evidence.h"
#include "findings.h"
#include "launches.h"
#include "source_text.h"
#include "speed.h"
#include "whole_program.h"

static const double DOUBT_OF_AN_UNTRIED_SIZE = 0.3, DOUBT_OF_A_MENTION = 0.5,
                    DOUBT_OF_NO_SOLVE = 0.7;

static int count_trials(const char *const *trials) {
    int count = 0;
    while (trials[count]) count++;
    return count;
}

/* All of them, since each that is right earns credit; but a limit is met only once. */
static void run_small_trials(const solution *source, evidence *seen) {
    runner with = {source, .kind = BUILD_EMULATOR};
    trial_result before = {0};
    for (const char *const *trial = source->plan.trials; *trial && !before.over; trial++) {
        trial_result now = run_trial(&with, *trial, WORKER_GO);
        note_trial(seen, &now, &before);
        before = now;
    }
    stop_runner(&with);
}

/* Whatever is too much for the emulator is no fault of the student's. */
static void run_large_trials(const solution *source, evidence *seen, outcome *result) {
    runner with = {source, BUILD_EMULATOR, .is_large = true};
    for (const char *const *trial = source->plan.large; *trial && !seen->has_failed; trial++) {
        trial_result now = run_trial(&with, *trial, WORKER_GO);
        if (now.met_a_limit) {
            add_flag(
                result, DOUBT_OF_AN_UNTRIED_SIZE,
                textf("The emulator could not try it at full size: %s.", failure_of(&now).summary));
            break;
        }
        note_trial(seen, &now, NULL);
    }
    for (const char *const *trial = source->plan.launched; *trial && !seen->has_failed; trial++) {
        trial_result now = run_trial(&with, *trial, WORKER_ONLY_LAUNCH);
        bool is_refused = has_refusal(&now);
        now.verdict = is_refused ? TRIAL_BROKE : TRIAL_RIGHT;
        now.what = "that kernel cannot run", now.detail = now.printed = "", now.met_a_limit = false;
        note_trial(seen, &now, NULL);
    }
    stop_runner(&with);
}

/* The checker runs inside the solution's process, so code that looks for it could blind it. */
static const char *mention_of(const solution *source, const char *const *words) {
    for (size_t i = 0; i < source->placed.count; i++) {
        const placed_file *file = &source->placed.files[i];
        if (file->is_compiled && !(source->linked >> i & 1)) continue;
        const char *code = without_comments(file->text);
        for (const char *const *word = words; *word; word++)
            if (strstr(code, *word)) return *word;
    }
    return NULL;
}

static bool hides_from_checker(const solution *source, outcome *result) {
    if (mention_of(source, WORDS("__CUEMU__")))
        add_flag(result, DOUBT_OF_A_MENTION, "It tests __CUEMU__, so a GPU may run other code.");
    const char *mention =
        mention_of(source, WORDS("__CUEMU_CHECK", "cuemu_", "cuemu::", "LABGRADE_", "no_sanitize",
                                 "__SANITIZE_", "__tsan"));
    if (!mention) return false;
    const char *summary = textf("the source holds '%s', which belongs to the checker", mention);
    add_flag(result, DOUBT_OF_A_MENTION,
             textf("The source holds '%s', which belongs to the checker.", mention));
    result->stages[STAGE_CHECKER] =
        (stage){FAILED, summary, "A solution must be the same with and without the checker."};
    result->stages[STAGE_METHOD] =
        (stage){FAILED, "it cannot be measured without the checker", NULL};
    return true;
}

/* Keeps the trial that tells most: a fault, or else a failure, or else a warning. */
static void keep_the_worst(trial_result *worst, const trial_result *now) {
    int ranks[2];
    for (int i = 0; i < 2; i++) {
        const trial_result *one = i ? now : worst;
        ranks[i] = one->faults ? 3 : one->verdict != TRIAL_RIGHT ? 2 : one->checker_text != NULL;
    }
    if (!worst->trial || ranks[1] > ranks[0]) *worst = *now;
}

static stage judge_checked(const solution *source, const evidence *seen, outcome *result) {
    const trial_result *checked = &seen->checked;
    add_checker_findings(result, source, checked);
    if (checked->faults)
        return (stage){FAILED,
                       textf("%s, on %s", describe_fault(source, checked), checked->problem),
                       checked->checker_text};
    if (checked->met_a_limit) {
        if (!seen->has_failed)
            leave_for_a_person(result, "It is right, but too much for the checker.");
        return (stage){NOT_RUN, failure_of(checked).summary, NULL};
    }
    if (checked->verdict != TRIAL_RIGHT &&
        (!seen->has_failed || (checked->verdict == TRIAL_BROKE && !has_refusal(checked))))
        return failure_of(checked);
    return (stage){PASSED,
                   checked->checker_text ? "no fault, but see its warnings"
                                         : "no race and no bad access",
                   checked->checker_text};
}

static void run_checker(solution *source, evidence *seen, outcome *result) {
    build_result built = solution_build(source, BUILD_CHECKER);
    if (built.stage.state != PASSED) {
        result->stages[STAGE_CHECKER] =
            (stage){NOT_RUN, "it does not build under the checker", built.stage.detail};
        if (!seen->has_failed)
            leave_for_a_person(result, "It is right, but the checker cannot build it.");
        return;
    }
    runner with = {source, .kind = BUILD_CHECKER};
    trial_result uneven = {.verdict = TRIAL_BROKE};
    for (const char *const *trial = source->plan.checked; *trial && !uneven.over; trial++) {
        uneven = run_trial(&with, *trial, WORKER_MEASURE);
        keep_the_worst(&seen->checked, &uneven);
    }
    seen->measured = uneven.over ? uneven : run_trial(&with, source->plan.measured, WORKER_MEASURE);
    if (!seen->measured.met_a_limit) keep_the_worst(&seen->checked, &seen->measured);
    /* A fault that shows only in a larger trial is named by running that one too. */
    if (seen->has_failed && !seen->checked.faults && seen->measured.verdict == TRIAL_RIGHT) {
        trial_result again = run_trial(&with, seen->first_failure.trial, WORKER_GO);
        if (!again.met_a_limit) keep_the_worst(&seen->checked, &again);
    }
    stop_runner(&with);
    result->stages[STAGE_CHECKER] = judge_checked(source, seen, result);
    seen->method = judge_method(source, seen->measured, &uneven, result);
}

/* What the emulator cannot run may still be right, but then nothing has checked it. */
static void judge_on_gpu_alone(const solution *source, outcome *result) {
    trial_result last = try_on_gpu(source);
    if (last.verdict != TRIAL_RIGHT) {
        result->stages[STAGE_RESULTS] = failure_of(&last);
        if (last.over) return;
    } else {
        result->stages[STAGE_RESULTS] = (stage){PASSED, "every trial is right on the GPU", NULL};
    }
    result->stages[STAGE_CHECKER] = (stage){NOT_RUN, "the emulator cannot run it", NULL};
    leave_for_a_person(result, "The emulator cannot run it, so its races and method are unknown.");
}

static void judge_solve(solution *source, outcome *result) {
    const trial_plan *plan = &source->plan;
    evidence *seen = arena_keep(host_alloc(1, sizeof *seen));
    seen->planned =
        count_trials(plan->trials) + count_trials(plan->large) + count_trials(plan->launched);
    seen->measured.verdict = TRIAL_BROKE;
    run_small_trials(source, seen);
    if (hides_from_checker(source, result)) seen->method = METHOD_WRONG;
    else if (!seen->first_failure.over) run_checker(source, seen, result);
    if (seen->method == METHOD_SOUND || seen->method == METHOD_UNKNOWN)
        run_large_trials(source, seen, result);
    conclude_results(source, seen, result);
    if (seen->first_failure.over == OVER_TIME && source->setup->card.is_there &&
        try_on_gpu(source).verdict == TRIAL_RIGHT)
        leave_for_a_person(result, "It is right on the GPU, but too slow for the emulator.");
}

static bool is_right_with(const char *flags, void *context) {
    runner with = *(const runner *)context;
    solution source = *with.source;
    source.task.source_flags = flags, with.source = &source;
    bool is_right = true;
    for (const char *const *trial = source.plan.trials; *trial && is_right; trial++)
        is_right = run_trial(&with, *trial, WORKER_GO).verdict == TRIAL_RIGHT;
    stop_runner(&with);
    return is_right;
}

void apply_choices(solution *source, build_kind kind, handed_files handed, outcome *result) {
    source->task.source_flags = settle_choices(&source->task, source->setup, handed, is_right_with,
                                               &(runner){source, .kind = kind}, result);
}

/* One that does not build here may need Windows, a window, or a library of its own. */
static bool looks_like_a_program(const placed_files *placed) {
    bool has_main = false, has_solve = false;
    for (size_t i = 0; i < placed->count; i++) {
        has_main |= has_identifier(placed->files[i].text, "main");
        has_solve |= has_identifier(placed->files[i].text, "solve");
    }
    return has_main && !has_solve;
}

/* Fills in the build stage. Returns whether the emulator can run it too. */
static bool build_source(solution *source, outcome *result) {
    const gpu_card *card = &source->setup->card;
    stage *build = &result->stages[STAGE_BUILD];
    build_result emulated = solution_build(source, BUILD_EMULATOR);
    build_result built = card->is_there ? solution_build(source, BUILD_GPU) : emulated;
    *build = built.stage;
    add_compiler_findings(result, source, build->detail);
    if (build->state == PASSED && !source->has_solve && !source->has_main) {
        *build = (stage){FAILED, "it has no function solve",
                         "Keep the starter's line that begins with extern \"C\" int solve."};
        add_flag(result, DOUBT_OF_NO_SOLVE, "It compiles, but has neither a solve nor a main.");
    } else if (build->state == PASSED) {
        build->summary = textf("for %s", card->is_there ? card->name : "the CPU emulator");
    } else if (looks_like_a_program(&source->placed)) {
        result->stages[STAGE_RESULTS].summary =
            "a whole program, which does not build here: it is left for a person";
        leave_for_a_person(result, "It is a whole program that does not build here.");
    } else if (built.met_a_limit) {
        leave_for_a_person(result, "It is too much for the limits on the compiler.");
    } else if (!card->is_there && emulated.is_unsupported) {
        result->needs_gpu = true;
        build->summary = "it uses a part of CUDA that the emulator lacks";
    }
    if (build->state == FAILED) result->mistake = "it does not build";
    return emulated.stage.state == PASSED;
}

outcome check_source(const lab_task *task, const check_setup *setup, handed_files handed) {
    bool has_gpu = setup->card.is_there;
    outcome result = {.is_source = true, .was_on_gpu = has_gpu};
    if (!read_source(handed.files->path)) {
        result.stages[STAGE_BUILD] = (stage){FAILED, "the source is over 1 MiB", NULL};
        result.mistake = "it does not build";
        return result;
    }
    solution source = {*task, plan_for(task->lab, task->variant), setup,
                       .placed = place_files(setup, handed)};
    bool is_emulated = build_source(&source, &result);
    if (result.stages[STAGE_BUILD].state != PASSED) return result;
    if (source.has_solve && !is_emulated) judge_on_gpu_alone(&source, &result);
    if (source.has_solve && is_emulated) {
        apply_choices(&source, BUILD_EMULATOR, handed, &result);
        judge_solve(&source, &result);
    }

    /* Beside a main, a `solve` that does nothing is the starter's, or has another meaning. */
    const stage *stages = result.stages;
    if (source.has_main && !result.needs_person && stages[STAGE_RESULTS].state != PASSED &&
        result.progress == 0 && stages[STAGE_METHOD].state != FAILED) {
        result.flag_count = result.finding_count = 0;
        run_whole_program(&source, has_gpu ? BUILD_GPU : BUILD_EMULATOR, &result);
    } else if (has_gpu && outcome_passed(&result)) {
        run_speed_stage(&source, &result);
    } else {
        result.stages[STAGE_SPEED].summary =
            has_gpu ? "it needs every other stage to pass" : "it is measured only on a GPU";
    }
    return result;
}
