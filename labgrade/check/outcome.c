#include "outcome.h"

#include <inttypes.h>
#include <string.h>

const char *const stage_names[STAGES] = {"build", "results", "checker", "speed"};
const char *const state_names[] = {"skipped", "passed", "failed", NULL};

bool outcome_passed(const outcome *result) {
    return result->stages[STAGE_RESULTS].state == PASSED &&
           (!result->is_source || result->stages[STAGE_CHECKER].state == PASSED);
}

const stage *deciding_stage(const outcome *result) {
    for (int i = 0; i < STAGE_SPEED; i++)
        if (result->stages[i].state == FAILED) return &result->stages[i];
    return &result->stages[STAGE_RESULTS];
}

void print_outcome(FILE *out, const outcome *result) {
    for (int i = 0; i < STAGES; i++) {
        const stage *part = &result->stages[i];
        if (!part->summary) continue;
        fprintf(out, "  %-8s %-8s %s\n", stage_names[i],
                part->state == FAILED ? "FAILED" : state_names[part->state], part->summary);
        if (!part->detail || !*part->detail) continue;
        for (const char *line = part->detail; *line; line += *line == '\n') {
            int length = (int)strcspn(line, "\n");
            fprintf(out, "%s%.*s\n", length ? "      " : "", length, line);
            line += length;
        }
    }
    fprintf(out, "\n%s\n", outcome_passed(result) ? "PASSED" : "FAILED");
}

void put_json_member(FILE *out, const char *key, const char *text) {
    fprintf(out, ", \"%s\": ", key);
    if (text) put_json_string(out, text);
    else fputs("null", out);
}

void put_outcome_json(FILE *out, const lab_task *task, const outcome *result) {
    fprintf(out, "{\"schema\": 1, \"lab\": \"%s\", \"variant\": %s, \"seed\": %" PRIu64,
            task->lab->name, task->variant == NO_VARIANT ? "null" : textf("%d", task->variant),
            task->seed);
    put_json_member(out, "kind", result->is_source ? "source" : "result");
    put_json_member(out, "backend",
                    !result->is_source   ? "cpu"
                    : result->was_on_gpu ? "gpu"
                                         : "emu");
    put_json_member(out, "remark", result->remark);
    fprintf(out, ", \"passed\": %s, \"needs_gpu\": %s, \"stages\": {",
            outcome_passed(result) ? "true" : "false", result->needs_gpu ? "true" : "false");
    for (int i = 0; i < STAGES; i++) {
        const stage *part = &result->stages[i];
        fprintf(out, "%s\"%s\": {\"state\": \"%s\"", i ? ", " : "", stage_names[i],
                state_names[part->state]);
        put_json_member(out, "summary", part->summary);
        put_json_member(out, "detail", part->detail);
        fputc('}', out);
    }
    fprintf(out, "}, \"ms\": %s, \"rung_ms\": {",
            result->ms > 0 ? textf("%.6g", result->ms) : "null");
    for (int i = 0; i < result->rung_count; i++)
        fprintf(out, "%s\"%s\": %.6g", i ? ", " : "", result->rungs[i].name, result->rungs[i].ms);
    fputs("}}", out);
}
