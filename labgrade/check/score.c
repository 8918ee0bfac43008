#include "score.h"

#include <math.h>

static const char *results_reason(const outcome *result, score_weights weights) {
    if (result->stages[STAGE_RESULTS].state == PASSED) return "the results are right";
    if (result->stages[STAGE_BUILD].state == FAILED) return "it does not build";
    const char *reason = result->progress_reason ? result->progress_reason : "the result is wrong";
    if (result->progress == 0) return reason;
    return textf("%s: %.0f%% of the %g%% that wrong results can earn", reason,
                 100 * result->progress, weights.partial);
}

static const char *checker_reason(const outcome *result, double results_credit) {
    stage_state state = result->stages[STAGE_CHECKER].state;
    if (state != PASSED) return state == FAILED ? "the checker failed it" : "it was not checked";
    return results_credit == 1
               ? "the checker found no fault"
               : "the checker found no fault, and earns the same part as the results";
}

score score_outcome(const outcome *result, score_weights weights) {
    score total = {.share = NAN};
    if (result->needs_gpu || result->needs_person) return total;
    const stage *stages = result->stages;
    double credit =
        stages[STAGE_RESULTS].state == PASSED ? 1 : result->progress * weights.partial / 100;
    double kept = stages[STAGE_METHOD].state == FAILED ? weights.wrong_method / 100 : 1;
    double most = result->is_source ? weights.correct / (weights.correct + weights.checker) : 1;
    total.parts[STAGE_RESULTS].most = most;
    total.parts[STAGE_RESULTS].earned = most * credit * kept;
    total.parts[STAGE_RESULTS].reason = results_reason(result, weights);
    if (result->is_source) {
        total.parts[STAGE_CHECKER].most = 1 - most;
        if (stages[STAGE_CHECKER].state == PASSED)
            total.parts[STAGE_CHECKER].earned = (1 - most) * credit * kept;
        total.parts[STAGE_CHECKER].reason = checker_reason(result, credit);
    }
    if (stages[STAGE_METHOD].state == FAILED && credit > 0)
        total.parts[STAGE_METHOD].reason =
            textf("a wrong method keeps %g%% of what the other parts earn", weights.wrong_method);
    total.share = total.parts[STAGE_RESULTS].earned + total.parts[STAGE_CHECKER].earned;
    return total;
}
