#include "verdict.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "../plan.h"

static void print_stage(FILE *out, const char *name, const stage *part) {
    fprintf(out, "  %-8s %-8s %s\n", name,
            part->state == FAILED ? "FAILED" : state_names[part->state], part->summary);
    for (const char *line = part->detail; line && *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        fprintf(out, "%s%.*s\n", length ? "      " : "", length, line);
        line += length;
    }
}

static void print_score(FILE *out, const score *total) {
    fprintf(out, "\nIt earns %.0f%% of the marks, speed aside:\n", 100 * total->share);
    for (int i = 0; i < STAGES; i++) {
        if (!total->parts[i].reason) continue;
        const char *marks =
            textf("%.0f of %.0f", 100 * total->parts[i].earned, 100 * total->parts[i].most);
        fprintf(out, "  %-8s %8s  %s\n", stage_names[i], i == STAGE_METHOD ? "" : marks,
                total->parts[i].reason);
    }
}

void print_outcome(FILE *out, const outcome *result, score_weights weights) {
    for (int i = 0; i < STAGES; i++)
        if (result->stages[i].summary) print_stage(out, stage_names[i], &result->stages[i]);
    for (int i = 0; i < result->flag_count; i++)
        fprintf(
            out, "%s  - %s\n",
            i ? ""
              : "\nIf this is handed in, the instructor is told, and no marks are taken for it:\n",
            result->flags[i].text);
    score total = score_outcome(result, weights);
    if (result->is_source && total.share < 1 && result->stages[STAGE_BUILD].state == PASSED)
        print_score(out, &total);
    fprintf(out, "\n%s\n",
            result->needs_person     ? "LEFT FOR A PERSON"
            : outcome_passed(result) ? "PASSED"
                                     : "FAILED");
}

static void put_text(FILE *out, const char *before, const char *key, const char *text) {
    fprintf(out, "%s\"%s\": ", before, key);
    if (text) put_json_string(out, text);
    else fputs("null", out);
}

static const char *json_flag(bool value) { return value ? "true" : "false"; }
static const char *json_number(double value) {
    return isfinite(value) ? textf("%.6g", value) : "null";
}

static void put_stages(FILE *out, const outcome *result, const score *total) {
    for (int i = 0; i < STAGES; i++) {
        const stage *part = &result->stages[i];
        fprintf(out, "%s\"%s\": {\"state\": \"%s\"", i ? ", " : "", stage_names[i],
                state_names[part->state]);
        put_text(out, ", ", "summary", part->summary);
        put_text(out, ", ", "detail", part->detail);
        fprintf(out, ", \"earned\": %s, \"most\": %s", json_number(total->parts[i].earned),
                json_number(total->parts[i].most));
        put_text(out, ", ", "reason", total->parts[i].reason);
        fputc('}', out);
    }
}

static void put_notes(FILE *out, const outcome *result) {
    put_text(out, ", ", "remark", result->flag_count ? result->flags[0].text : NULL);
    fputs(", \"flags\": [", out);
    for (int i = 0; i < result->flag_count; i++) {
        put_text(out, i ? ", {" : "{", "text", result->flags[i].text);
        fprintf(out, ", \"doubt\": %s}", json_number(result->flags[i].doubt));
    }
    fputs("], \"findings\": [", out);
    for (int i = 0; i < result->finding_count; i++) {
        const line_finding *found = &result->findings[i];
        put_text(out, i ? ", {" : "{", "file", found->file);
        put_text(out, ", ", "text", found->text);
        fprintf(out, ", \"line\": %d, \"is_fault\": %s}", found->line, json_flag(found->is_fault));
    }
    fputc(']', out);
}

void put_outcome_json(FILE *out, const lab_task *task, const outcome *result,
                      score_weights weights) {
    score total = score_outcome(result, weights);
    const char *source_backend = result->was_on_gpu ? "gpu" : "emu";
    put_text(out, "{\"schema\": 1, ", "lab", task->lab->name);
    fprintf(out, ", \"variant\": %s, \"seed\": %" PRIu64,
            task->variant == NO_VARIANT ? "null" : textf("%d", task->variant), task->seed);
    put_text(out, ", ", "kind", result->is_source ? "source" : "result");
    put_text(out, ", ", "backend", result->is_source ? source_backend : "cpu");
    fprintf(out,
            ", \"passed\": %s, \"share\": %s, \"needs_gpu\": %s, \"needs_person\": %s, "
            "\"has_shape\": %s, \"progress\": %s",
            json_flag(outcome_passed(result)), json_number(total.share),
            json_flag(result->needs_gpu), json_flag(result->needs_person),
            json_flag(result->has_shape), json_number(result->progress));
    put_text(out, ", ", "progress_reason", result->progress_reason);
    put_text(out, ", ", "mistake", result->mistake);
    put_notes(out, result);
    fputs(", \"measures\": {", out);
    for (int i = 0; i < MEASURES && result->was_measured; i++)
        fprintf(out, "%s\"%s\": %s", i ? ", " : "", measure_name(i),
                json_number(result->measures[i]));
    fputs("}, \"stages\": {", out);
    put_stages(out, result, &total);
    fprintf(out, "}, \"ms\": %s, \"rung_ms\": {", json_number(result->ms > 0 ? result->ms : NAN));
    for (int i = 0; i < result->rung_count; i++)
        fprintf(out, "%s\"%s\": %.6g", i ? ", " : "", result->rungs[i].name, result->rungs[i].ms);
    fputs("}}", out);
}
