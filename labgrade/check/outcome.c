#include "outcome.h"

#include <string.h>

const char *const stage_names[STAGES] = {"build", "results", "checker", "method", "speed"};
const char *const state_names[] = {"skipped", "passed", "failed", NULL};

void add_flag(outcome *result, double doubt, const char *text) {
    if (result->flag_count < MOST_FLAGS)
        result->flags[result->flag_count++] = (outcome_flag){text, doubt};
}

void leave_for_a_person(outcome *result, const char *reason) {
    result->needs_person = true;
    add_flag(result, 1, reason);
}

void add_finding(outcome *result, line_finding found) {
    for (const line_finding *known = result->findings;
         known < result->findings + result->finding_count; known++)
        if (known->line == found.line && strcmp(known->file, found.file) == 0 &&
            strcmp(known->text, found.text) == 0)
            return;
    if (result->finding_count < MOST_FINDINGS) result->findings[result->finding_count++] = found;
}

bool outcome_passed(const outcome *result) {
    const stage *stages = result->stages;
    return stages[STAGE_RESULTS].state == PASSED &&
           (!result->is_source ||
            (stages[STAGE_CHECKER].state == PASSED && stages[STAGE_METHOD].state != FAILED));
}

const stage *deciding_stage(const outcome *result) {
    if (result->needs_person && result->stages[STAGE_RESULTS].summary)
        return &result->stages[STAGE_RESULTS];
    for (int i = 0; i < STAGE_SPEED; i++)
        if (result->stages[i].state == FAILED) return &result->stages[i];
    return &result->stages[STAGE_RESULTS];
}
