#include "ladder.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "crash_hint.h"
#include "host.h"
#include "progress.h"
#include "text.h"

enum {
    USUAL_REPEATS = 20,
    TIMING_BUDGET_MS = 500,
    LONG_RUN_MS = 2000,
    LONGEST_COMPILE_MS = 60000,
    EMULATOR_WORKERS = 16,
    CHECKER_SLOWDOWN = 10
};

const lab_rung *ladder_find(const lab_rung *ladder, const char *name) {
    while (ladder->name && strcmp(ladder->name, name) != 0) ladder++;
    return ladder;
}

/* Copies can return before they are done, so the clock waits for the device. */
static double time_transfer(void (*transfer)(void *, const lab_rung *), const lab_job *job,
                            const lab_rung *rung) {
    device_wait();
    double start = device_clock_ms();
    transfer(job->context, rung);
    device_wait();
    return device_clock_ms() - start;
}

static double time_launch(const lab_job *job, const lab_rung *rung) {
    job->poison(job->context, rung);
    device_wait();
    device_timer_start();
    device_must(job->launch(job->context, rung));
    return device_timer_stop_ms();
}

/* The emulator needs no warming up, and in a long run the cold start is lost anyway,
 * unless it was the driver's compiler that took the time. */
static int count_repeats(const lab_session *lab, double first_ms, double upload_ms) {
    if (lab->repeat) return lab->repeat;
    if (lab->emulated) return 0;
    if (first_ms > LONG_RUN_MS) return lab->probe.runs_from_ptx && first_ms < LONGEST_COMPILE_MS;
    return (int)fmax(3, fmin(USUAL_REPEATS, TIMING_BUDGET_MS / (first_ms + upload_ms)));
}

static double time_repeats(const lab_job *job, const lab_rung *rung, int repeats) {
    double *times = host_alloc((size_t)repeats, sizeof *times);
    for (int i = 0; i < repeats; i++) {
        if (job->overwrites_inputs) job->upload(job->context, rung);
        times[i] = time_launch(job, rung);
        progress_set((i + 1.0) / repeats);
    }
    double middle = median(times, repeats);
    free(times);
    return middle;
}

lab_run *ladder_run_rung(const lab_session *lab, const lab_job *job, const lab_rung *rung,
                         lab_record *record) {
    lab_run *run = record_add_run(record, rung->name, rung->idea);
    if (job->obstacle && (run->skipped = job->obstacle(job->context, rung))) return run;
    size_t scratch_bytes = job->scratch_bytes ? job->scratch_bytes(job->context, rung) : 0;
    lab_error error;
    if (scratch_bytes && !lab_has_room(lab, 0, (double)scratch_bytes, "its scratch", &error)) {
        run->skipped = text_format("%s", error.message);
        return run;
    }
    void *d_scratch = scratch_bytes ? device_alloc(scratch_bytes) : NULL;
    if (job->take_scratch) job->take_scratch(job->context, d_scratch, scratch_bytes);
    lab_take_other_findings(record);
    progress_begin(rung->name);
    device_range_begin(rung->name);
    crash_hint_set(rung->on_request);

    double upload_ms = time_transfer(job->upload, job, rung);
    run->kernel_ms = time_launch(job, rung);
    double download_ms = time_transfer(job->download, job, rung);
    run->verdict = lab->sampling ? (lab_verdict){.passed = true, .error = NAN, .tolerance = NAN}
                                 : job->check(job->context, rung);

    int repeats = count_repeats(lab, run->kernel_ms, job->overwrites_inputs ? upload_ms : 0);
    if (run->verdict.passed && repeats > 0) {
        run->kernel_ms = time_repeats(job, rung, repeats);
        /* A race, or state left by an earlier run, may show only now. */
        download_ms = time_transfer(job->download, job, rung);
        run->verdict = job->check(job->context, rung);
        upload_ms = time_transfer(job->upload, job, rung);
    }
    run->total_ms = upload_ms + run->kernel_ms + download_ms;
    run->has_baseline = true;
    lab_take_findings(run);
    if ((!lab->emulated || lab->estimating) && run->verdict.passed && job->work > 0)
        run->rate = job->work / run->kernel_ms;

    crash_hint_set(false);
    device_range_end();
    progress_end();
    device_free(d_scratch);
    return run;
}

bool ladder_run(const lab_session *lab, const lab_job *job, lab_record *record) {
    bool any_ran = false;
    for (const lab_rung *rung = lab->info->ladder; rung->name; rung++)
        if (ladder_includes(lab, rung))
            any_ran |= !ladder_run_rung(lab, job, rung, record)->skipped;
    return any_ran;
}

void ladder_warn_if_slow(lab_session *lab, double units, int blocks) {
    if (!lab->emulated || lab->sampling || lab->warned_of_time) return;
    double ns = 0;
    for (const lab_rung *rung = lab->info->ladder; rung->name; rung++)
        if (ladder_includes(lab, rung)) ns += rung->emulator_ns;
    double workers = fmin(blocks, fmin(omp_get_max_threads(), EMULATOR_WORKERS));
    double seconds = 1e-9 * ns * units * (1 + lab->repeat) *
                     (lab_has_checker() ? CHECKER_SLOWDOWN : 1 / workers);
    if (seconds <= 60) return;
    notice(
        "this will take the emulator about %s. A smaller --size or a single --kernel is quicker.",
        format_seconds(seconds).text);
    lab->warned_of_time = true;
}
