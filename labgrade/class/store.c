#include "store.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../scratch.h"
#include "outfile.h"

uint64_t hash_suite(const graded_lab *lab) {
    uint64_t hash = hash_file(0, "/proc/self/exe");
    for (const char *const *part =
             WORDS(textf("libexec/%s.emu", lab->name), "bin/cuemu", "libexec/cuemu/libcuemu.a",
                   "libexec/labgrade/worker.emu.o");
         *part; part++)
        hash = hash_file(hash, suite_file(*part));
    const char *checker = suite_path("libexec/cuemu/libcheck.a");
    return exists(checker) ? hash_file(hash, checker) : hash;
}

static const char *folder_of(const grading *run, const student *who) {
    return textf("%s/.outcomes/%s", run->output, who->handle);
}

bool was_ever_graded(const grading *run, const student *who) { return exists(folder_of(run, who)); }

void place_in_store(const grading *run, submission *work) {
    const lab_task *task = &work->task;
    const char *conditions = is_source(work->file->name)
                                 ? textf("source %s %d %g %g", task->source_flags, run->wants_gpu,
                                         run->setup.seconds, run->setup.memory_mib)
                                 : textf("result %s", task->result_flags);
    work->content = hash_file(0, work->file->path);
    uint64_t hash = hash_text(run->suite ^ work->content,
                              textf("%s\n%s\n%s", describe_task(task), conditions, work->own_name));
    work->store = textf("%s/%016" PRIx64 ".json", folder_of(run, work->who), hash);
}

/* A handout has no Jansson, so the check writes an outcome's JSON by itself. */
json_t *outcome_json(const lab_task *task, const outcome *result) {
    char *text;
    size_t size;
    FILE *out = text_open(&text, &size);
    put_outcome_json(out, task, result, USUAL_WEIGHTS);
    text_close(out);
    json_t *parsed = json_loads(text, 0, NULL);
    free(text);
    return pack_json("o", parsed);
}

void grade_into_store(const grading_job *job, check_setup setup) {
    setup.scratch = make_scratch(setup.scratch);
    outcome result = check_submission(&job->task, &setup,
                                      (handed_files){&(handed_file){job->path, job->name}, 1});
    if (!job->is_source && !result.sketch.is_known) result.sketch = sketch_file(job->path);
    stop_if_interrupted(); /* a signal to the whole group could have passed for a crash */
    make_folders(textf("%.*s", (int)(base_name(job->store) - job->store), job->store));
    json_t *sums = pack_json("[]");
    for (int i = 0; result.sketch.is_known && i < SKETCH_VALUES; i++)
        append_json(sums, json_real(fmin(result.sketch.sums[i], DBL_MAX)));
    write_json(job->store,
               pack_json("{so so}", "sketch", sums, "outcome", outcome_json(&job->task, &result)));
    outfile_commit();
}

static bool is_text(const json_t *object, const char *key, const char *value) {
    const char *text = json_string_value(json_object_get(object, key));
    return text && strcmp(text, value) == 0;
}

static outcome read_outcome(json_t *stored) {
    outcome result = {.is_source = is_text(stored, "kind", "source"),
                      .needs_gpu = json_is_true(json_object_get(stored, "needs_gpu")),
                      .was_on_gpu = is_text(stored, "backend", "gpu"),

                      .ms = json_number_value(json_object_get(stored, "ms"))};
    for (int i = 0; i < STAGES; i++) {
        const json_t *part = json_object_get(json_object_get(stored, "stages"), stage_names[i]);
        result.stages[i] = (stage){NOT_RUN, text_of(part, "summary"), text_of(part, "detail")};
        for (stage_state state = PASSED; state <= FAILED; state++)
            if (is_text(part, "state", state_names[state])) result.stages[i].state = state;
    }
    const char *name;
    json_t *ms;
    json_object_foreach(json_object_get(stored, "rung_ms"), name, ms) {
        if (result.rung_count < MOST_TIMED_RUNGS)
            result.rungs[result.rung_count++] =
                (rung_time){textf("%s", name), json_number_value(ms)};
    }
    return result;
}

bool load_from_store(submission *work) {
    json_t *root = json_load_file(work->store, 0, NULL), *sums = json_object_get(root, "sketch");
    work->result = read_outcome(json_object_get(root, "outcome"));
    work->result.sketch.is_known = json_array_size(sums) == SKETCH_VALUES;
    for (size_t i = 0; i < SKETCH_VALUES; i++)
        work->result.sketch.sums[i] = json_number_value(json_array_get(sums, i));
    json_decref(root);
    return has_outcome(work);
}
