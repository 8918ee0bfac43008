#include "trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "machine.h"
#include "problem.h"

enum { POISON = 0xFF, MOST_EXAMINED_BYTES = 1 << 20, CUDA_OUT_OF_MEMORY = 2 };

/* A large trial has this many times a small one's seconds, and room for this many more copies of
 * its arrays. */
enum { LARGE_TIME = 3, LARGE_COPIES = 8 };

/* How much later than the solution's own clock labgrade's may stop, on a busy machine. */
static const double CLOCK_SLACK_MS = 1;

/* What labgrade sees of the start of an array as it passes. */
typedef struct {
    uint64_t hash, seen;
    unsigned char first_word[4];
    bool is_varied, is_written, has_unwritten;
} glimpse;

static void examine(glimpse *array, const unsigned char *bytes, size_t count) {
    array->has_unwritten = array->has_unwritten || memmem(bytes, count, "\xFF\xFF\xFF\xFF", 4);
    if (array->seen >= MOST_EXAMINED_BYTES && array->is_written) return;
    array->hash = hash_bytes(array->hash, bytes, count);
    for (size_t i = 0; i < count; i++, array->seen++) {
        if (array->seen < 4) array->first_word[array->seen] = bytes[i];
        array->is_varied |= bytes[i] != array->first_word[array->seen % 4];
        array->is_written |= bytes[i] != POISON;
    }
}

static bool relay(process *from, process *to, uint64_t count, glimpse *array) {
    unsigned char piece[1 << 16];
    *array = (glimpse){.hash = HASH_START};
    for (size_t size; count > 0; count -= size) {
        size = count < sizeof piece ? count : sizeof piece;
        if (!process_receive(from, piece, size) || !process_send(to, piece, size)) return false;
        examine(array, piece, size);
    }
    return true;
}

static bool hears_ready(process *worker) {
    char word;
    return process_receive(worker, &word, 1) && word == WORKER_READY;
}

static bool refuse(trial_result *result, const char *what, const char *detail) {
    result->verdict = TRIAL_WRONG;
    result->what = what;
    result->detail = detail;
    return false;
}

static bool broke(const runner *with, trial_result *result) {
    process *worker = with->worker;
    if (result->report.ending != WORKER_RETURNED) process_finish(worker);
    result->over = worker->over;
    result->met_a_limit = worker->over || was_ended_from_outside(worker) ||
                          result->report.status == CUDA_OUT_OF_MEMORY ||
                          (worker->status == EXIT_CANNOT && !result->report.status);
    if (!worker->has_ended) {
        refuse(result, "it wrote to labgrade's own channel", NULL);
    } else if (was_ended_from_outside(worker) && !with->is_large) {
        die(EXIT_CANNOT,
            "the solution was ended from outside (%s). Is the machine out of memory or time?",
            strsignal(worker->status - SIGNALLED));
    } else if (!worker->over && result->report.ending == WORKER_CRASHED) {
        refuse(result, "it crashed", NULL);
    } else {
        refuse(result,
               textf("it %s%s", process_fate(worker), worker->over ? "" : " before solve returned"),
               worker->over == OVER_TIME ? "Is a loop endless?" : NULL);
    }
    result->verdict = TRIAL_BROKE;
    return false;
}

static bool start_worker(runner *with, trial_result *result) {
    if (with->worker) return true;
    worker_greeting greeting;
    with->worker = solution_start(with->source, with->kind, with->variable, &greeting);
    if (with->is_large) with->worker->limits.seconds *= LARGE_TIME;
    return !with->worker->has_ended || broke(with, result);
}

void stop_runner(runner *with) {
    if (with->worker) process_stop(with->worker);
    with->worker = NULL;
}

static const char *receive_text(process *worker, uint32_t bytes) {
    if (bytes > WORKER_MOST_TEXT) return NULL;
    char *text = arena_keep(host_alloc(bytes + 1, 1));
    return process_receive(worker, text, bytes) ? text : NULL;
}

static bool read_report(process *worker, trial_result *result) {
    worker_report report;
    const char *text, *json;
    if (!process_receive(worker, &report, sizeof report) ||
        report.launch_count > WORKER_MOST_LAUNCHES ||
        !(text = receive_text(worker, report.text_bytes)) ||
        !(json = receive_text(worker, report.json_bytes)))
        return false;
    report.error[sizeof report.error - 1] = '\0';
    result->report = report;
    if (*text && (!result->checker_text || (report.faults && !result->faults)))
        result->checker_text = printable(text), result->checker_json = json;
    if (!result->faults) result->faults = (int)(report.faults % 1000000);
    return true;
}

static bool refuse_unwritten(trial_result *result) {
    return refuse(result, "the result was never written",
                  "Fill in the kernel, launch it from solve, and store to the output there.\n"
                  "If you have, it leaves these elements out, or what it stores comes from memory "
                  "that\nnothing has written yet.");
}

static void note_first_call(trial_result *result, const glimpse *inputs, glimpse output) {
    result->input_hash = hash_bytes(HASH_START, result->shape.real, sizeof result->shape.real);
    result->output_hash = output.hash;
    result->is_unwritten = !output.is_written, result->has_unwritten = output.has_unwritten;
    result->is_varied = output.is_varied;
    for (int i = 0; i < SOLUTION_INPUTS; i++) {
        result->input_hash = hash_bytes(result->input_hash, &inputs[i].hash, sizeof inputs[i].hash);
        result->is_varied &= output.hash != inputs[i].hash;
    }
}

static bool judge_output(const runner *with, trial_result *result, glimpse output) {
    if (result->report.lost_arrays)
        return refuse(result, "its arrays were gone when solve returned",
                      "They are the caller's. Do not free them, and do not call cudaDeviceReset.");
    if (result->report.changed_inputs)
        return refuse(result, "solve changed its inputs",
                      "They are const. Copy them to memory of your own, from cudaMalloc.");
    /* In an exercise, -1 in every element may well be right. */
    return output.is_written || with->source->task.lab->folder || refuse_unwritten(result);
}

/* False when the trial cannot go on. */
static bool serve_call(const runner *with, process *lab, worker_order order, trial_result *result) {
    process *worker = with->worker;
    const solution_shape *shape = &result->shape;
    const worker_report *report = &result->report;
    glimpse inputs[SOLUTION_INPUTS], output;
    bool is_ready = process_send(worker, shape, sizeof *shape);
    for (int i = 0; i < SOLUTION_INPUTS; i++)
        is_ready = is_ready && relay(lab, worker, shape->in_bytes[i], &inputs[i]);
    is_ready = is_ready && hears_ready(worker);
    double start = host_clock_ms();
    is_ready = is_ready && process_send(worker, &(char){(char)order}, 1) && hears_ready(worker);
    double own_ms = host_clock_ms() - start;
    is_ready = is_ready && read_report(worker, result) && report->ending == WORKER_RETURNED;
    if (is_ready && order == WORKER_ONLY_LAUNCH) return false;
    if (!is_ready || (!report->status && !relay(worker, lab, solution_out_total(shape), &output))) {
        if (lab->has_ended && lab->status == EXIT_AGREES && !worker->has_ended)
            return false; /* a window was closed */
        if (lab->has_ended) require_verdict(judge_finish(lab));
        return broke(with, result);
    }
    bool is_credible = isfinite(report->ms) && report->ms > fmax(0, own_ms - CLOCK_SLACK_MS);
    result->ms = is_credible ? report->ms : own_ms;
    result->total_ms += report->ms;
    if (!report->status && !result->output_hash) note_first_call(result, inputs, output);
    if (!report->status) return judge_output(with, result, output);
    refuse(result, "CUDA reported an error", printable(report->error));
    result->verdict = TRIAL_BROKE;
    result->met_a_limit = report->status == CUDA_OUT_OF_MEMORY;
    return false;
}

/* True if the lab has no more to ask. */
static bool serve_calls(const runner *with, process *lab, worker_order order,
                        trial_result *result) {
    process *worker = with->worker;
    const solution_shape *shape = &result->shape;
    double usual_memory = worker->limits.memory_bytes;
    bool goes_on = true;
    worker->seconds = 0;
    while (goes_on && process_receive(lab, &result->shape, sizeof *shape)) {
        double bytes = (double)(solution_in_total(shape) + solution_out_total(shape));
        worker->limits.memory_bytes = usual_memory + with->is_large * LARGE_COPIES * bytes;
        goes_on = serve_call(with, lab, order, result);
    }
    worker->limits.memory_bytes = usual_memory;
    return goes_on;
}

static void hear_verdict(process *lab, trial_result *result) {
    lab_answer answer = judge_finish(lab);
    require_verdict(answer);
    result->record = answer.json;
    if (answer.status == EXIT_AGREES) return;
    if (result->is_unwritten) refuse_unwritten(result);
    else refuse(result, "the result is wrong", answer.message);
}

static trial_result try_problem(runner *with, trial_result result, const char *output) {
    const solution *source = with->source;
    process_plan plan = judge_plan(&source->task, result.seed);
    words_split(&plan.command, source->task.source_flags);
    result.problem = add_problem(&plan.command, &source->task, result.trial, result.seed,
                                 source->setup->scratch);
    if (output) words_add_all(&plan.command, WORDS("--output", output));
    process *lab = judge_start_remote(plan);
    if (start_worker(with, &result) && serve_calls(with, lab, result.order, &result))
        hear_verdict(lab, &result);
    process_stop(lab);
    if (result.verdict == TRIAL_RIGHT) return result;

    if (result.met_a_limit && !result.over && !with->is_large) require_no_memory_limit();
    if (result.verdict == TRIAL_BROKE) process_stop(with->worker);
    result.printed = process_output(with->worker);
    if (result.verdict == TRIAL_BROKE) with->worker = NULL;
    return result;
}

trial_result run_trial(runner *with, const char *trial, worker_order order) {
    uint64_t seed = nine_digits(hash_text(with->source->placed.hash + with->trials++, trial));
    return try_problem(with, (trial_result){.trial = trial, .seed = seed, .order = order}, NULL);
}

trial_result run_case(runner *with, const char *trial, uint64_t seed, const char *output) {
    trial_result result =
        try_problem(with, (trial_result){.trial = trial, .seed = seed, .order = WORKER_GO}, output);
    if (!result.printed) result.printed = process_output(with->worker);
    return result;
}

trial_result serve_window(runner *with, process *window) {
    trial_result result = {0};
    window->has_any_threads = true; /* its toolkit may start one for each core */
    if (start_worker(with, &result)) {
        with->worker->limits.seconds = INFINITY;
        if (serve_calls(with, window, WORKER_GO, &result)) process_finish(window);
    }
    if (result.verdict == TRIAL_RIGHT && window->status != EXIT_AGREES)
        require_verdict(judge_finish(window));
    process_stop(window);
    result.printed = process_output(with->worker);
    return result;
}

trial_result run_main(runner *with) {
    trial_result result = {0};
    with->variable = "LABGRADE_MAIN=1";
    if (start_worker(with, &result)) {
        if (process_send(with->worker, &(char){WORKER_GO}, 1) && hears_ready(with->worker))
            read_report(with->worker, &result);
        process_finish(with->worker);
    }
    const process *worker = with->worker;
    result.verdict = worker->status == 0 ? TRIAL_RIGHT : TRIAL_BROKE;
    result.what = result.report.ending == WORKER_CRASHED ? "crashed" : process_fate(worker);
    result.over = worker->over;
    result.printed = process_output(with->worker);
    stop_runner(with);
    return result;
}

stage failure_of(const trial_result *failed) {
    const char *detail = failed->detail ? failed->detail : "";
    const char *joint = *detail && detail[strlen(detail) - 1] != '\n' ? "\n" : "";
    return (stage){FAILED, textf("%s, on %s", failed->what, failed->problem),
                   *failed->printed ? textf("%s%sIts output:\n%s", detail, joint, failed->printed)
                                    : detail};
}
