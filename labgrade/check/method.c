#include "method.h"

#include <string.h>

#include "findings.h"
#include "launches.h"

static const double DOUBT_OF_A_TERM = 0.5, DOUBT_OF_NO_MEASURE = 0.6;

static bool was_measured(const trial_result *trial) {
    return trial->verdict != TRIAL_BROKE && !trial->report.ended_a_launch &&
           (trial->verdict == TRIAL_RIGHT || !has_refusal(trial));
}

/* A right result is not the host's unless the host saw the inputs, or sent the output. Otherwise
 * kernels that seem to do too little are clever, or load in a way that the checker cannot see. */
static bool is_idle(const trial_plan *plan, const trial_result *trial) {
    const double *measures = trial->report.measures;
    int crossing = solution_in_total(&trial->shape) ? MEASURE_DOWNLOADED : MEASURE_UPLOADED;
    bool may_be_the_host_s = measures[crossing] >= LEAST_WORK || has_cause(trial, "device_pointer");
    return measures[MEASURE_WORK] < plan->work &&
           (trial->verdict != TRIAL_RIGHT || may_be_the_host_s);
}

static bool meets(const method_term *term, const trial_result *trial) {
    double value = trial->report.measures[term->measure];
    return term->is_most ? value <= term->limit : value >= term->limit;
}

static const method_term *first_missed(const method_term *term, const trial_result *trial) {
    while (term->words && meets(term, trial)) term++;
    return term->words ? term : NULL;
}

static const char *describe_miss(const method_term *term, const trial_result *trial) {
    return textf("%s The check expects %s, and found %.3g.", term->words, describe_limit(term),
                 trial->report.measures[term->measure]);
}

/* A grid that is sized for the real task can look wrong on a small one. */
static trial_result measure_again(const solution *source, trial_result first) {
    const trial_plan *plan = &source->plan;
    if (!plan->remeasured || (!is_idle(plan, &first) && !first_missed(plan->method, &first) &&
                              !first_missed(plan->doubts, &first)))
        return first;
    runner with = {source, BUILD_CHECKER, .variable = "LABGRADE_ONLY_MEASURE=1"};
    trial_result second = run_trial(&with, plan->remeasured, WORKER_MEASURE);
    stop_runner(&with);
    return was_measured(&second) ? second : first;
}

static method_verdict judge_idle(const trial_result *measured, bool is_right, stage *method) {
    if (!is_right) {
        *method = (stage){NOT_RUN, "its kernels do next to none of the task's work", NULL};
        return METHOD_IDLE;
    }
    *method = (stage){FAILED, "the host computes the result, and no kernel does",
                      textf("On %s, the kernels that lead to the result have %s %s.\nThe work must "
                            "be done on the device.",
                            measured->problem,
                            format_figure(measured->report.measures[MEASURE_WORK]).text,
                            measure_words(MEASURE_WORK))};
    return METHOD_ON_HOST;
}

static void flag_doubts(const trial_plan *plan, const trial_result *measured,
                        const trial_result *uneven, outcome *result) {
    for (const method_term *term = plan->doubts; (term = first_missed(term, measured)); term++)
        add_flag(result, DOUBT_OF_A_TERM, describe_miss(term, measured));
    if (measured->verdict == TRIAL_RIGHT && measured->report.measures[MEASURE_WORK] < plan->work)
        add_flag(result, DOUBT_OF_A_TERM, "Its kernels load less than the task seems to need.");
    if (uneven->verdict == TRIAL_RIGHT && was_measured(uneven) && is_idle(plan, uneven) &&
        !uneven->faults)
        add_flag(result, DOUBT_OF_A_TERM,
                 textf("On %s, the host seems to compute the result.", uneven->problem));
}

method_verdict judge_method(const solution *source, trial_result measured,
                            const trial_result *uneven, outcome *result) {
    const trial_plan *plan = &source->plan;
    stage *method = &result->stages[STAGE_METHOD];
    if (!was_measured(&measured)) {
        *method = (stage){NOT_RUN, "its kernels did not run to their end under the checker", NULL};
        add_flag(result, DOUBT_OF_NO_MEASURE, "Its method could not be measured.");
        return METHOD_UNKNOWN;
    }
    bool is_right = measured.verdict == TRIAL_RIGHT;
    measured = measure_again(source, measured);
    result->was_measured = true;
    memcpy(result->measures, measured.report.measures, sizeof result->measures);
    if (is_idle(plan, &measured)) return judge_idle(&measured, is_right, method);

    const method_term *missed = first_missed(plan->method, &measured);
    if (missed) {
        const char *detail = textf("Measured on %s.", measured.problem);
        for (const method_term *term = missed; (term = first_missed(term, &measured)); term++)
            detail = textf("%s\n%s", detail, describe_miss(term, &measured));
        *method =
            (stage){FAILED, textf("a term of the task is not met: %s", missed->words), detail};
        result->mistake = textf("wrong method: %s", missed->words);
        return METHOD_WRONG;
    }
    int flags = result->flag_count;
    flag_doubts(plan, &measured, uneven, result);
    *method = (stage){PASSED,
                      result->flag_count > flags ? "it meets the task's terms, but see the doubts"
                                                 : "it meets the task's terms",
                      NULL};
    return METHOD_SOUND;
}
