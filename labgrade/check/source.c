#include "source.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../plan.h"
#include "program.h"
#include "source_text.h"
#include "trial.h"
#include "whole_file.h"

enum { TIMED_TRIALS = 3 }; /* after one to warm up */

typedef struct {
    trial_result last;   /* the trial that failed, if one did */
    const char *crashed; /* the same one, if the solution crashed in it; or NULL */
    int count;
    const char *findings, *printed;
    bool has_launched, ran_too_long;
    double ms[TIMED_TRIALS + 1];
} series;

static bool is_clean(const series *run) {
    return run->last.verdict == TRIAL_RIGHT && !run->last.has_faults;
}

/* The emulator advises a flag that labgrade lacks, because it runs the checker unasked. */
static const char *with_own_advice(const char *printed) {
    static const char advice[] = "Run it again with --sanitize to find the line.";
    const char *at = strstr(printed, advice);
    return at ? textf("%.*sSee the checker's report for the line.%s", (int)(at - printed), printed,
                      at + strlen(advice))
              : printed;
}

/* One process serves all the trials, up to the first that fails. */
static series run_series(const solution *source, build_kind kind, const char *const *trials) {
    process *worker = solution_start(source, kind);
    series run = {.last = greet_worker(worker)};
    for (; is_clean(&run) && *trials; trials++, run.count++) {
        run.last = run_trial(source->task, source->setup->scratch, *trials, worker);
        if (run.last.has_crashed) run.crashed = *trials;
        if (run.last.findings) run.findings = run.last.findings;
        if (run.count <= TIMED_TRIALS) run.ms[run.count] = run.last.ms;
        run.has_launched |= run.last.has_launched;
    }
    process_stop(worker);
    run.printed = with_own_advice(process_output(worker));
    run.ran_too_long = worker->over == OVER_TIME;
    if (run.last.verdict == TRIAL_BROKE && !worker->over) require_sound_machine(source, kind);
    return run;
}

static stage failure_of(const series *run) {
    const char *detail = run->last.detail ? run->last.detail : "";
    const char *joint = *detail && detail[strlen(detail) - 1] != '\n' ? "\n" : "";
    return (stage){FAILED, run->last.summary,
                   *run->printed ? textf("%s%sIts output:\n%s", detail, joint, run->printed)
                                 : detail};
}

static bool is_unsupported(const stage *built) {
    return built->detail && strstr(built->detail, "cuemu does not support ");
}

static stage build(const solution *source, build_kind kind) {
    stage built = solution_build(source, kind);
    if (built.state != PASSED) require_sound_machine(source, kind);
    return built;
}

/* The checker runs inside the solution's process, so code that looks for it could blind it. */
static const char *mention_of_checker(const char *text) {
    for (const char *const *word =
             WORDS("__CUEMU", "cuemu_", "cuemu::", "no_sanitize", "__SANITIZE_", "__tsan");
         *word; word++)
        if (strstr(text, *word)) return *word;
    return NULL;
}

/* The small trials, and if they show nothing, the larger one that crashed. */
static series run_checked(const solution *source, const char *crashed) {
    series small = run_series(source, BUILD_CHECKER,
                              plan_for(source->task->lab, source->task->variant).checked);
    if (!crashed || !is_clean(&small)) return small;
    series large = run_series(source, BUILD_CHECKER, WORDS(crashed));
    return large.last.has_faults || large.crashed ? large : small;
}

static void run_checker(const solution *source, const char *crashed, outcome *result) {
    stage *results = &result->stages[STAGE_RESULTS], *checker = &result->stages[STAGE_CHECKER];
    if ((*checker = build(source, BUILD_CHECKER)).state != PASSED) {
        checker->summary = "it does not compile under the checker";
        if (is_unsupported(checker))
            add_flag(result, 1, "it uses a library or a feature that the checker lacks");
        return;
    }
    series run = run_checked(source, crashed);
    if (run.last.has_faults) {
        const char *problem = strstr(run.last.summary, "on ");
        *checker =
            (stage){FAILED, textf("it found a fault, %s", problem ? problem : ""), run.findings};
    } else if (run.last.verdict == TRIAL_RIGHT) {
        *checker = (stage){
            PASSED, run.findings ? "no fault, but see its warnings" : "no race and no bad access",
            run.findings};
    } else if (results->state == PASSED || run.last.verdict == TRIAL_BROKE) {
        *checker = failure_of(&run);
    } else {
        *checker =
            (stage){NOT_RUN, "no fault found, but it needs right results to finish", run.findings};
    }
    if (results->state == PASSED && run.last.verdict == TRIAL_RIGHT && !run.has_launched)
        *results =
            (stage){FAILED, "solve launches no kernel", "The work must be done on the device."};
}

static const char *describe_times(const outcome *result) {
    const char *table = "";
    for (int i = 0; i < result->rung_count; i++)
        table = textf("%s%-11s %9s ms   yours takes %s times that\n", table, result->rungs[i].name,
                      format_figure(result->rungs[i].ms).text,
                      format_figure(result->ms / result->rungs[i].ms).text);
    return table;
}

/* Every timed call has new inputs and is checked, so a remembered answer is a wrong one. */
static void run_timed(const solution *source, outcome *result) {
    const char *timed = plan_for(source->task->lab, source->task->variant).timed;
    const char *trials[TIMED_TRIALS + 2] = {0};
    for (int i = 0; i <= TIMED_TRIALS; i++) trials[i] = timed;
    series run = run_series(source, BUILD_GPU, trials);
    stage *speed = &result->stages[STAGE_SPEED];
    if (!is_clean(&run)) {
        *speed = (stage){NOT_RUN, "it needs right results", NULL};
        result->stages[run.ran_too_long ? STAGE_SPEED : STAGE_RESULTS] = failure_of(&run);
        return;
    }
    result->ms = median(run.ms + 1, TIMED_TRIALS);
    result->rung_count = time_ladder(source->task, source->setup, timed, result->rungs);
    *speed = (stage){PASSED, textf("%s ms on %s", format_figure(result->ms).text, timed),
                     describe_times(result)};
}

static void run_stages(const solution *source, const char *text, outcome *result) {
    const gpu_card *card = &source->setup->card;
    build_kind kind = card->is_there ? BUILD_GPU : BUILD_EMULATOR;
    stage *stages = result->stages;
    if ((stages[STAGE_BUILD] = build(source, kind)).state != PASSED) {
        result->needs_gpu = !card->is_there && is_unsupported(&stages[STAGE_BUILD]);
        if (result->needs_gpu)
            stages[STAGE_BUILD].summary = "it uses a part of CUDA that the emulator lacks";
        return;
    }
    stages[STAGE_BUILD].summary = textf("for %s", card->is_there ? card->name : "the CPU emulator");

    int lock = card->is_there ? lock_gpu(card) : -1;
    series run =
        run_series(source, kind, plan_for(source->task->lab, source->task->variant).trials);
    if (lock >= 0) close(lock);
    stages[STAGE_RESULTS] =
        is_clean(&run) ? (stage){PASSED, textf("%d trials on random data", run.count), NULL}
                       : failure_of(&run);

    const char *mention = mention_of_checker(without_comments(text));
    if (mention) {
        add_flag(result, 0.5,
                 textf("the source holds '%s', which belongs to the checker", mention));
        stages[STAGE_CHECKER] =
            (stage){FAILED, result->flags[0].text,
                    "A solution must be the same with and without the checker."};
    } else if (!run.ran_too_long) {
        run_checker(source, run.crashed, result);
    }

    if (!card->is_there || !outcome_passed(result)) {
        stages[STAGE_SPEED].summary = card->is_there ? "it needs right results and a clean checker"
                                                     : "it is measured only on a GPU";
        return;
    }
    lock = lock_gpu(card);
    run_timed(source, result);
    close(lock);
}

outcome check_source(const lab_task *task, const check_setup *setup, handed_files handed) {
    const char *path = handed.files->path, *name = handed.files->name;
    outcome result = {.is_source = true, .was_on_gpu = setup->card.is_there};
    struct stat about;
    if (stat(path, &about) == 0 && about.st_size > MOST_SOURCE_BYTES) {
        result.stages[STAGE_BUILD] = (stage){FAILED, "the source is over 1 MiB", NULL};
        return result;
    }
    size_t size;
    const char *text = arena_keep(read_whole(path, &size));
    solution source = solution_place(task, setup, name, text, size);
    run_stages(&source, text, &result);
    return result;
}
