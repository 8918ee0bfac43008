#include "store.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../check/verdict.h"
#include "../scratch.h"
#include "outfile.h"
#include "whole_file.h"

uint64_t hash_suite(const graded_lab *lab) {
    uint64_t hash = hash_lab(hash_file(0, "/proc/self/exe"), lab);
    for (const char *const *part =
             WORDS("bin/cuemu", "libexec/cuemu/libcuemu.a", "libexec/labgrade/worker.emu.o");
         *part; part++)
        hash = hash_file(hash, suite_file(*part));
    for (const char *const *part =
             WORDS("libexec/cuemu/libcheck.a", "libexec/labgrade/worker.check.o");
         *part; part++)
        if (exists(suite_path(*part))) hash = hash_file(hash, suite_path(*part));
    return hash;
}

static const char *folder_of(const grading *run, const student *who) {
    return textf("%s/.outcomes/%s", run->output, who->handle);
}

bool was_ever_graded(const grading *run, const student *who) { return exists(folder_of(run, who)); }

void forget_outcomes(const grading *run, submission *work) {
    remove_tree(folder_of(run, work->who));
    work->was_graded_before = false;
}

const char *flags_for(const submission *work, const attempt *tried) {
    return is_source(tried->name) ? work->task.source_flags : work->task.result_flags;
}

const char *limits_for(const grading *run, const attempt *tried) {
    return is_source(tried->name) ? textf("%g s, %g MiB", run->rules.seconds, run->rules.memory)
                                  : "";
}

const char *place_in_store(const grading *run, const submission *work, const attempt *tried) {
    const lab_task *task = &work->task;
    const char *conditions = is_source(tried->name)
                                 ? textf("source %s %d %g %g", task->source_flags, run->wants_gpu,
                                         run->setup.seconds, run->setup.memory_mib)
                                 : textf("result %s", task->result_flags);
    uint64_t hash =
        hash_text(run->suite, textf("%s\n%s\n%s", describe_task(task), conditions, tried->id));
    return textf("%s/%016" PRIx64 ".json", folder_of(run, work->who), hash);
}

/* A handout has no Jansson, so the check writes an outcome's JSON by itself. */
json_t *outcome_json(const lab_task *task, const outcome *result, score_weights weights) {
    char *text;
    size_t size;
    FILE *out = text_open(&text, &size);
    put_outcome_json(out, task, result, weights);
    text_close(out);
    json_t *parsed = json_loads(text, 0, NULL);
    free(text);
    return pack_json("o", parsed);
}

void grade_into_store(const grading_job *job, check_setup setup) {
    setup.scratch = make_scratch(setup.scratch);
    outcome result =
        check_submission(&job->task, &setup, (handed_files){job->handed.files, job->handed.count});
    if (!result.is_source && !result.sketch.is_known)
        result.sketch = sketch_file(job->handed.files->path);
    stop_if_interrupted(); /* a signal to the whole group could have passed for a crash */
    make_folders(textf("%.*s", (int)(base_name(job->store) - job->store), job->store));
    json_t *sums = pack_json("[]");
    for (int i = 0; result.sketch.is_known && i < SKETCH_VALUES; i++)
        append_json(sums, json_real(fmin(result.sketch.sums[i], DBL_MAX)));
    write_json(job->store, pack_json("{so so}", "sketch", sums, "outcome",
                                     outcome_json(&job->task, &result, USUAL_WEIGHTS)));
    outfile_commit();
}

static void read_notes(const json_t *stored, outcome *result) {
    const json_t *flags = json_object_get(stored, "flags"),
                 *findings = json_object_get(stored, "findings");
    for (size_t i = 0; i < json_array_size(flags); i++) {
        const json_t *flag = json_array_get(flags, i);
        if (text_of(flag, "text"))
            add_flag(result, number_of(flag, "doubt"), text_of(flag, "text"));
    }
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *one = json_array_get(findings, i);
        line_finding found = {text_of(one, "file"),
                              (int)json_integer_value(json_object_get(one, "line")),
                              is_true(one, "is_fault"), text_of(one, "text")};
        if (found.file && found.text) add_finding(result, found);
    }
}

outcome read_outcome(json_t *stored) {
    outcome result = {.is_source = choice_of(stored, "kind", WORDS("result", "source")),
                      .needs_gpu = is_true(stored, "needs_gpu"),
                      .needs_person = is_true(stored, "needs_person"),
                      .was_on_gpu = choice_of(stored, "backend", WORDS("emu", "gpu")),
                      .progress = number_of(stored, "progress"),
                      .progress_reason = text_of(stored, "progress_reason"),
                      .mistake = text_of(stored, "mistake"),
                      .has_shape = is_true(stored, "has_shape"),
                      .ms = number_of(stored, "ms")};
    for (int i = 0; i < STAGES; i++) {
        const json_t *part = json_object_get(json_object_get(stored, "stages"), stage_names[i]);
        result.stages[i] = (stage){choice_of(part, "state", state_names), text_of(part, "summary"),
                                   text_of(part, "detail")};
    }
    read_notes(stored, &result);
    const char *name;
    json_t *ms;
    json_object_foreach(json_object_get(stored, "rung_ms"), name, ms) {
        if (result.rung_count < MOST_TIMED_RUNGS)
            result.rungs[result.rung_count++] =
                (rung_time){textf("%s", name), json_number_value(ms)};
    }
    return result;
}

bool load_from_store(attempt *tried) {
    json_t *root = json_load_file(tried->store, 0, NULL), *sums = json_object_get(root, "sketch");
    outcome result = read_outcome(json_object_get(root, "outcome"));
    result.sketch.is_known = json_array_size(sums) == SKETCH_VALUES;
    for (size_t i = 0; i < SKETCH_VALUES; i++)
        result.sketch.sums[i] = json_number_value(json_array_get(sums, i));
    json_decref(root);
    if (!deciding_stage(&result)->summary) return false;
    /* What a GPU has graded is not forgotten for want of one. */
    if (result.needs_gpu && tried->result.was_on_gpu) return true;
    tried->result = result;
    return true;
}
