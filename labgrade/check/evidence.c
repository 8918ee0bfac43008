#include "evidence.h"

#include <math.h>
#include <string.h>

#include "findings.h"
#include "launches.h"

/* Kernels that do the task's work come this near, and right trials bring them the rest. */
static const double PROGRESS_OF_WORK = 0.5;
/* One fault can spoil every trial, so it counts as if no fewer than this share were right. */
static const double TRIALS_OF_ONE_FAULT = 0.5;
static const double DOUBT_OF_NO_RIGHT_TRIAL = 0.4, DOUBT_OF_A_LIMIT = 0.4;

/* An output this short holds one value, so it cannot vary in itself. */
enum { ONE_VALUE_BYTES = 16 };

void note_trial(evidence *seen, const trial_result *trial, const trial_result *before) {
    bool is_right = trial->verdict == TRIAL_RIGHT;
    seen->right += is_right;
    if (!is_right && !seen->has_failed) seen->first_failure = *trial;
    seen->has_failed |= !is_right;
    bool is_one_value = solution_out_total(&trial->shape) <= ONE_VALUE_BYTES;
    seen->has_varied |= trial->is_varied && !is_one_value;
    if (!before || !before->output_hash || !trial->output_hash) return;
    bool is_same = trial->output_hash == before->output_hash;
    seen->has_varied |= is_one_value && trial->shape.out_bytes == before->shape.out_bytes &&
                        !is_same && !trial->is_unwritten && !before->is_unwritten;
    seen->repeats_itself |= is_same && !is_right && trial->is_varied && !is_one_value &&
                            trial->input_hash != before->input_hash;
}

static const char *name_symptom(const evidence *seen) {
    const trial_result *failed = &seen->first_failure;
    if (failed->met_a_limit) return "over a limit of time, memory or output";
    if (failed->verdict == TRIAL_BROKE) return "a crash or an error";
    if (failed->report.lost_arrays || failed->report.changed_inputs)
        return "inputs that it changes";
    if (seen->method == METHOD_IDLE) return "kernels that do next to nothing";
    return seen->measured.verdict == TRIAL_RIGHT ? "wrong at some sizes only" : "wrong values";
}

static const char *find_cause(const solution *source, const evidence *seen, outcome *result) {
    const trial_result *failed = &seen->first_failure;
    const trial_result *lines = has_refusal(&seen->checked) ? &seen->checked : &seen->measured;
    const char *cause = describe_refusal(result, source, failed, lines);
    result->mistake = "a launch that is refused";
    if (!cause && seen->measured.verdict == TRIAL_RIGHT && !has_fault_of_its_own(&seen->checked)) {
        cause = describe_short_grid(result, source, failed, lines);
        if (!cause && failed->has_unwritten)
            cause = describe_fixed_grid(result, source, failed, &seen->measured);
        result->mistake = "a grid that is too small";
    }
    if (cause) return cause;
    result->mistake = seen->checked.faults ? name_fault(&seen->checked) : name_symptom(seen);
    return describe_fault(source, &seen->checked);
}

static stage describe_failure(const solution *source, const evidence *seen, outcome *result) {
    trial_result failed = seen->first_failure;
    const char *cause = find_cause(source, seen, result);
    /* Its kernels are not empty, so the advice to fill them in would mislead. */
    if (failed.is_unwritten && (cause || seen->method >= METHOD_WRONG) &&
        !failed.report.changed_inputs && !failed.report.lost_arrays)
        failed.what = "the result is unset",
        failed.detail = "Nothing was stored there, or what was stored came from unset memory.";
    stage results = failure_of(&failed);
    if (cause) results.summary = textf("%s; %s", cause, results.summary);
    return results;
}

/* Why wrong results earn nothing, or NULL if they are an attempt at the task. */
static const char *why_no_attempt(const evidence *seen) {
    if (seen->method == METHOD_IDLE) return "its kernels do next to none of the task's work";
    if (seen->repeats_itself) return "it gives one answer to different problems";
    if (seen->has_varied || (seen->method != METHOD_UNKNOWN && seen->measured.faults)) return NULL;
    return "no trial gave an answer that was computed from its problem";
}

static void weigh_near_miss(const evidence *seen, outcome *result) {
    if ((result->progress_reason = why_no_attempt(seen))) {
        if (seen->method == METHOD_SOUND || seen->has_varied)
            add_flag(result, DOUBT_OF_NO_RIGHT_TRIAL,
                     "It earns nothing, though it does some work.");
        return;
    }
    double right = (double)seen->right / seen->planned;
    bool has_one_fault = seen->checked.faults == 1 && right < TRIALS_OF_ONE_FAULT;
    result->progress =
        PROGRESS_OF_WORK + (1 - PROGRESS_OF_WORK) * (has_one_fault ? TRIALS_OF_ONE_FAULT : right);
    result->progress_reason =
        textf("its kernels do the task's kind of work, and %d of %d trials %s right%s", seen->right,
              seen->planned, seen->right == 1 ? "is" : "are",
              has_one_fault ? ", with just one fault to mend" : "");
    if (!seen->checked.faults && seen->measured.verdict != TRIAL_RIGHT && right < 0.25)
        add_flag(result, DOUBT_OF_NO_RIGHT_TRIAL,
                 "Its credit rests on its method: it may be one slip away, or solve another task.");
}

void conclude_results(const solution *source, const evidence *seen, outcome *result) {
    stage *results = &result->stages[STAGE_RESULTS];
    if (seen->method == METHOD_ON_HOST) {
        *results = (stage){FAILED, result->stages[STAGE_METHOD].summary, NULL};
        result->progress_reason = "a result that is computed on the host earns nothing";
        result->mistake = "a result that is computed on the host";
    } else if (!seen->has_failed) {
        *results = (stage){PASSED, textf("%d trials on random data", seen->right), NULL};
    } else {
        *results = describe_failure(source, seen, result);
        weigh_near_miss(seen, result);
        if (seen->first_failure.over)
            add_flag(result, DOUBT_OF_A_LIMIT, "It failed by meeting a limit of the rubric's.");
        else if (seen->first_failure.met_a_limit)
            leave_for_a_person(result, "It asks for more than the emulator can give.");
    }
    const trial_result *failed = seen->checked.faults ? &seen->checked : &seen->first_failure;
    if (failed->trial && failed->order != WORKER_ONLY_LAUNCH)
        result->replay = (failed_case){failed->trial, failed->seed, failed->faults > 0};
    if (!result->mistake && result->stages[STAGE_CHECKER].state == FAILED)
        result->mistake =
            seen->checked.faults ? name_fault(&seen->checked) : "it fails the checker";
}
