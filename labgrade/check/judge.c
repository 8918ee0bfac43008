#include "judge.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "../exercise/glue.h"
#include "../worker/protocol.h"
#include "fields.h"
#include "solution.h"
#include "whole_file.h"

enum { LAB_SECONDS = 600, LAB_OUTPUT_BYTES = 1 << 17 };

process_plan judge_plan(const lab_task *task, uint64_t seed) {
    process_plan plan = {.limits = {LAB_SECONDS, 0x1p33, LAB_OUTPUT_BYTES}};
    const graded_lab *lab = task->lab;
    if (lab->folder)
        words_add_all(&plan.command, WORDS(suite_file("bin/labgrade"), "reference", lab->folder));
    else words_add(&plan.command, suite_file(textf("libexec/%s.emu", lab->name)));
    if (lab->folder && lab->signature->has_body)
        words_add_all(&plan.command,
                      WORDS("--library", reference_library(lab, task->variant, false)));
    if (task->variant != NO_VARIANT) words_add(&plan.command, textf("--variant=%d", task->variant));
    words_split(&plan.command, textf("--seed %" PRIu64 " --backend emu --json", seed));
    /* Submissions are graded side by side, so each keeps to one core. */
    words_split(&plan.environment, "OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1");
    pass_on(&plan.environment, "LD_LIBRARY_PATH");
    return plan;
}

process *judge_start_remote(process_plan plan) {
    words_add(&plan.command, "--kernel=starter");
    words_add(&plan.environment, textf("%s=%d", SOLUTION_VARIABLE, WORKER_CHANNEL));
    plan.has_channel = true;
    return process_start(plan);
}

lab_answer judge_finish(process *lab) {
    process_finish(lab);
    const char *said = process_output(lab), *record = strstr(said, "{\"schema\": ");
    lab_answer answer = {.status = lab->over ? EXIT_CANNOT : lab->status};
    if (record && answer.status <= EXIT_WRONG) {
        answer.json = textf("%.*s", (int)strcspn(record, "\n"), record);
        const char *mismatch = find_field(answer.json, "mismatch");
        answer.message = mismatch ? field_text(mismatch) : "";
    } else {
        size_t length = strlen(said);
        const char *prefix = "labgrade: "; /* of an exercise's reference */
        size_t skipped = strncmp(said, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
        answer.message =
            length && !lab->over && lab->status < SIGNALLED
                ? textf("%.*s", (int)(length - 1 - skipped), said + skipped)
                : textf("the lab's reference %s.%s%s", process_fate(lab), length ? "\n" : "", said);
    }
    return answer;
}

lab_answer judge_run(process_plan plan) { return judge_finish(process_start(plan)); }

void require_verdict(lab_answer answer) {
    if (!answer.json)
        die(answer.status == EXIT_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_CANNOT, "%s", answer.message);
}

int read_rung_times(lab_answer answer, rung_time *times) {
    int count = 0;
    const char *run = find_field(answer.json, "runs");
    while (count < MOST_TIMED_RUNGS && (run = find_field(run, "kernel"))) {
        const char *next = find_field(run, "kernel"), *passed = find_field(run, "passed"),
                   *ms = find_field(run, "kernel_ms");
        if (ms && passed && (!next || ms < next) && *passed == 't')
            times[count++] = (rung_time){field_text(run), strtod(ms, NULL)};
    }
    return count;
}

bool has_right_shape(lab_answer answer) {
    const char *is_wrong = find_field(answer.json, "wrong_shape");
    return answer.json && !(is_wrong && *is_wrong == 't');
}

sketch read_sketch(lab_answer answer) {
    const char *at = find_field(answer.json, "sketch");
    sketch found = {.is_known = at != NULL};
    for (int i = 0; at && i < SKETCH_VALUES; i++) {
        char *end;
        found.sums[i] = strtod(at + 1, &end); /* after the bracket or a comma */
        at = end;
    }
    return found;
}

/* --verify makes a lab set up its problem without running a kernel. */
static lab_answer verify_nothing(const lab_task *task, const char *scratch, const char *flags,
                                 const char *folder) {
    const char *path = textf("%s/nothing.txt", scratch);
    write_whole(path, "0\n", 2);
    process_plan plan = judge_plan(task, task->seed);
    words_split(&plan.command, task->lab->quick_verify);
    words_split(&plan.command, flags);
    if (folder) words_add_all(&plan.command, WORDS("--save-input", folder));
    words_add_all(&plan.command, WORDS("--verify", path));
    return judge_run(plan);
}

const char *refusal_of_flags(const lab_task *task, const char *scratch, const char *flags) {
    lab_answer answer = verify_nothing(task, scratch, flags, NULL);
    if (answer.status == EXIT_BAD_INPUT) return answer.message;
    require_verdict(answer);
    return NULL;
}

void check_task_flags(const lab_task *task, const char *scratch) {
    for (const char *const *flags = WORDS(task->source_flags, task->result_flags); *flags; flags++)
        if (**flags) require_verdict(verify_nothing(task, scratch, *flags, NULL));
}

void save_inputs(const lab_task *task, const char *scratch, const char *folder) {
    require_verdict(verify_nothing(task, scratch, task->result_flags, folder));
}

const char *variant_row(const lab_task *task) {
    static const char *lists[MOST_LABS];
    if (task->lab->folder || task->variant == NO_VARIANT) return "";
    const char **list = &lists[task->lab - graded_labs];
    if (!*list) {
        process_plan plan = judge_plan(task, 1);
        plan.command.count = 1;
        words_add(&plan.command, "--list");
        lab_answer answer = judge_run(plan);
        if (answer.status != EXIT_AGREES) die(EXIT_CANNOT, "%s", answer.message);
        *list = answer.message;
    }
    const char *row = strstr(*list, textf("\n%7d  ", task->variant));
    return row ? textf("%.*s%.*s", (int)strcspn(*list, "\n"), *list,
                       1 + (int)strcspn(row + 1, "\n"), row)
               : "";
}
