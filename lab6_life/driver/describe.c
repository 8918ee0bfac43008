#include "describe.h"

#include <inttypes.h>
#include <stdlib.h>

#include "pattern/field_png.h"
#include "rule/legend.h"

enum { LARGEST_IN_REPORT = 1024 };

static void describe_size(fact *parent, life_size size) {
    fact_whole(parent, "width", NULL, size.width);
    fact_whole(parent, "height", NULL, size.height);
    fact_whole(parent, "depth", NULL, size.depth);
}

void describe_problem(const life_problem *problem, const life_choices *choices,
                      lab_record *record) {
    fact *about = &record->problem;
    char *rule = rule_text(&problem->rule), *params = params_text(&problem->rule, problem->variant);
    short_text size = format_size(problem->start.size);
    snprintf(record->summary, sizeof record->summary, "%.24s, %" PRId64 " steps", size.text,
             problem->generations);
    if (problem->variant)
        fact_text(about, NULL, "change", "%s", life_variants[problem->variant].title);
    fact_text(about, "rule", "rule", "%s", rule);
    fact_text(about, "params", *params ? "parameters" : NULL, "%s", params);
    describe_size(about, problem->start.size);
    fact_text(about, "boundary", NULL, "%s", problem->torus ? "torus" : "dead");
    fact_text(about, NULL, "field", "%s, %s", size.text,
              problem->torus ? "a torus" : "with dead edges");
    if (choices->input) fact_text(about, "input", "input", "%s", choices->input);
    else
        fact_show_as(fact_number(about, "density", "density", problem->density), "%g",
                     problem->density);
    if (choices->activity) fact_text(about, "activity", "activity", "%s", choices->activity);
    fact_whole(about, "generations", NULL, problem->generations);
    fact_flag(about, "until_stable", NULL, problem->until_stable);
    fact *resizes = fact_list(about, "resizes", NULL);
    for (int i = 0; i < problem->resize_count; i++) {
        const life_resize *resize = &problem->resizes[i];
        fact *entry = fact_group(resizes, NULL, NULL);
        fact_whole(entry, "generation", NULL, resize->generation);
        describe_size(entry, resize->size);
        fact_text(about, NULL, "resize", "to %s after generation %" PRId64,
                  format_size(resize->size).text, resize->generation);
    }
    for (int i = 0; i < choices->resize_count; i++)
        if (choices->resizes[i].generation > problem->generations)
            notice("the run ends before the --resize after generation %" PRId64 ".",
                   choices->resizes[i].generation);
    free(rule);
    free(params);
}

static void describe_states(const life_rule *rule, const int64_t *tally, fact *result) {
    fact *states = fact_list(result, "states", NULL);
    for (int state = 0; state < count_states(rule); state++)
        fact_whole(states, NULL, NULL, tally[state]);
    life_stage stages[MOST_STAGES];
    int count = list_stages(rule, stages);
    if (count == 2) return;
    char *text;
    size_t size;
    FILE *out = text_open(&text, &size);
    for (int i = 1; i < count; i++) {
        int64_t cells = 0;
        for (int state = stages[i].first; state <= stages[i].last; state++) cells += tally[state];
        fprintf(out, "%s%" PRId64 " %s", i > 1 ? ", " : "", cells, stages[i].name);
    }
    text_close(out);
    fact_text(result, NULL, "states", "%s", text);
    free(text);
}

void describe_answer(const life_answer *answer, lab_record *record) {
    fact *result = &record->result;
    life_outcome outcome = answer->outcome;
    int64_t tally[MOST_STATES];
    field_tally(&answer->field, tally);
    fact_whole(result, "generation", "generation", outcome.generation);
    fact_whole(result, "population", "population",
               (int64_t)count_cells(answer->field.size) - tally[0]);
    describe_states(&answer->problem->rule, tally, result);
    describe_size(result, answer->field.size);
    fact_text(result, "stop", NULL, "%s", stop_names[outcome.stop]);
    if (outcome.stop == STOP_PERIODIC) fact_whole(result, "period", NULL, outcome.period);
    if (answer->problem->until_stable)
        fact_text(result, NULL, "stop", "%s", format_stop(outcome).text);
    fact_text(result, "check", NULL, "%s", answer->witness ? "cones" : "whole");
    if (!answer->witness) return;
    fact_whole(result, "cone_generations", NULL, answer->cone_generations);
    fact_text(result, "checked", "checked",
              "the light cones of %d sampled patches on the CPU, over %s %" PRId64 " generations,\n"
              "and the whole field against the one-generation rung '%s'",
              CONES, answer->cone_generations == outcome.generation ? "all" : "the last",
              answer->cone_generations, answer->witness);
}

void describe_picture(const life_rule *rule, const life_field *field, const char *whose,
                      lab_record *record) {
    FILE *png = text_open(&record->picture, &record->picture_bytes);
    field_write_png(png, rule, field, LARGEST_IN_REPORT);
    text_close(png);
    life_stage stages[MOST_STAGES];
    int count = list_stages(rule, stages);
    size_t size;
    FILE *out = text_open(&record->caption, &size);
    fprintf(out, "%s%s. Colours:", whose, field->size.depth > 1 ? ", layer by layer" : "");
    for (int i = 1; i < count; i++)
        fprintf(out, "%s %s is %s", i > 1 ? "," : "", stages[i].name, stages[i].colour_name);
    fputs(field->ground ? ", and active ground is green." : ".", out);
    text_close(out);
}
