/* The main program of a student's solution: it calls `solve` whenever labgrade asks. It is linked
 * with --wrap=main, so the student may keep a main of their own. */
#include <cuda_runtime.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "hash.h"
#include "protocol.h"
#include "solution.h"

/* A source without a `solve` or a `main` links all the same, and the greeting says which it has. */
extern "C" int labgrade_no_solve() { return 0; }
extern "C" int solve() __attribute__((weak, alias("labgrade_no_solve")));
extern "C" int __real_main(int argc, char **argv) __attribute__((weak));

namespace {

constexpr int WARMING_PASSES = 200;

/* Arrays pass through here in pieces, so that a large one is held only on the device. */
char piece[1 << 20];

worker_report report;
char order;
bool owes_a_report;
bool is_recorded; /* under a debugger, the call comes from a file and nobody listens */
bool is_profiled;

void transfer(void *bytes, size_t count, bool sending) {
    if (sending && is_recorded) return;
    for (char *at = (char *)bytes; count > 0;) {
        ssize_t moved =
            sending ? write(WORKER_CHANNEL, at, count) : read(WORKER_CHANNEL, at, count);
        if (moved <= 0) _exit(0); /* labgrade has no more to ask */
        at += moved;
        count -= (size_t)moved;
    }
}

void say(char word) { transfer(&word, 1, true); }

void must(cudaError_t status) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "CUDA failed outside solve: %s.\n", cudaGetErrorString(status));
    _exit(3);
}

size_t piece_at(size_t at, size_t bytes) {
    return bytes - at < sizeof piece ? bytes - at : sizeof piece;
}

/* Both return a hash of the array. */
uint64_t receive_array(void *d_array, size_t bytes) {
    uint64_t hash = HASH_START;
    for (size_t at = 0, size; (size = piece_at(at, bytes)) > 0; at += size) {
        transfer(piece, size, false);
        must(cudaMemcpy((char *)d_array + at, piece, size, cudaMemcpyHostToDevice));
        hash = hash_bytes(hash, piece, size);
    }
    return hash;
}

uint64_t read_array(const void *d_array, size_t bytes, bool sending) {
    uint64_t hash = HASH_START;
    for (size_t at = 0, size; (size = piece_at(at, bytes)) > 0; at += size) {
        if (cudaMemcpy(piece, (const char *)d_array + at, size, cudaMemcpyDeviceToHost))
            report.lost_arrays = true;
        if (sending) transfer(piece, size, true);
        else hash = hash_bytes(hash, piece, size);
    }
    return hash;
}

bool is_empty(const unsigned *sides) { return !sides[0] || !sides[1] || !sides[2]; }

/* Of each line the first launch is kept, and of those that were refused the first of all. */
bool note_launch(const cuemu_launch *launch) {
    bool is_known = false;
    for (uint32_t i = 0; i < report.launch_count; i++) {
        const cuemu_launch &known = report.launches[i];
        is_known |= launch->is_refused ? known.is_refused : known.site == launch->site;
    }
    /* When no kernel runs, a size that the host reads back may well be 0. */
    if (order == WORKER_ONLY_LAUNCH && (is_empty(launch->grid) || is_empty(launch->block)))
        return false;
    if (!is_known && report.launch_count + !launch->is_refused < WORKER_MOST_LAUNCHES)
        report.launches[report.launch_count++] = *launch;
    return order != WORKER_ONLY_LAUNCH;
}

void send_report() {
    fflush(stdout);
    cuemu_report found = cuemu_take_report ? cuemu_take_report() : cuemu_report{};
    report.faults = (uint32_t)found.faults;
    report.ended_a_launch = found.ended_a_launch;
    report.text_bytes = found.text ? (uint32_t)strnlen(found.text, WORKER_MOST_TEXT) : 0;
    report.json_bytes = found.json ? (uint32_t)strnlen(found.json, WORKER_MOST_TEXT) : 0;
    transfer(&report, sizeof report, true);
    transfer(found.text, report.text_bytes, true);
    transfer(found.json, report.json_bytes, true);
    free(found.text);
    free(found.json);
}

/* The copies that brought the inputs are no part of a profile. */
void forget_report() {
    cuemu_report found = cuemu_take_report();
    free(found.text), free(found.json), free(found.html);
}

void choose_mode() {
    const char *call = getenv("LABGRADE_CALL"), *profile = getenv("LABGRADE_PROFILE");
    cuemu_profile_settings settings;
    if ((is_recorded = call != nullptr)) {
        if (dup2(open(call, O_RDONLY), WORKER_CHANNEL) < 0) _exit(3);
    } else if ((is_profiled = profile != nullptr)) {
        if (read(open(profile, O_RDONLY), &settings, sizeof settings) != sizeof settings) _exit(3);
        cuemu_embed_estimates(true, true, &settings);
    } else if (cuemu_embed) {
        cuemu_embed(!getenv("LABGRADE_ONLY_MEASURE"), false);
    }
}

void report_ending(worker_ending ending) {
    if (!owes_a_report) return;
    owes_a_report = false;
    report.ending = ending;
    report.status = cudaPeekAtLastError();
    say(WORKER_READY);
    send_report();
}

void await_order() {
    report = {};
    transfer(&order, 1, false);
    owes_a_report = true;
}

/* Waiting for the whole device, and not for one stream, counts the work on every other. */
cudaError_t time_solve(const solution_call &call) {
    cudaEvent_t start, stop;
    must(cudaEventCreate(&start));
    must(cudaEventCreate(&stop));
    must(cudaDeviceSynchronize());
    say(WORKER_READY);
    await_order();
    if (order == WORKER_MEASURE && cuemu_begin_measuring) cuemu_begin_measuring();
    if (is_profiled) forget_report();
    double estimated_start = is_profiled ? cuemu_estimated_clock_ms() : 0;
    must(cudaEventRecord(start));
    auto status = (cudaError_t)solution_adapter(&call);
    cudaError_t waited = cudaDeviceSynchronize(), unread = cudaGetLastError();
    if (status == cudaSuccess) status = waited != cudaSuccess ? waited : unread;
    float ms;
    if (!status && !cudaEventRecord(stop) && !cudaEventSynchronize(stop) &&
        !cudaEventElapsedTime(&ms, start, stop))
        report.ms = ms;
    if (is_profiled) report.ms = cuemu_estimated_clock_ms() - estimated_start;
    owes_a_report = false;
    say(WORKER_READY);
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    return status;
}

void serve(solution_shape shape) {
    /* The checker calls an allocation by the name that cudaMalloc was given. */
    auto allocate = [](uint64_t bytes, bool is_input) {
        void *input = nullptr, *result = nullptr;
        if (bytes) must(is_input ? cudaMalloc(&input, bytes) : cudaMalloc(&result, bytes));
        return is_input ? input : result;
    };
    solution_call call = {};
    call.shape = shape;
    void *d_inputs[SOLUTION_INPUTS], *d_outputs[SOLUTION_OUTPUTS];
    uint64_t hashes[SOLUTION_INPUTS];
    for (int i = 0; i < SOLUTION_INPUTS; i++) {
        call.d_in[i] = d_inputs[i] = allocate(shape.in_bytes[i], true);
        hashes[i] = receive_array(d_inputs[i], shape.in_bytes[i]);
    }
    int outputs = 0;
    for (uint64_t bytes;
         outputs < SOLUTION_OUTPUTS && (bytes = *solution_out_bytes(&shape, outputs)); outputs++) {
        (outputs ? call.d_more_out[outputs - 1] : call.d_out) = d_outputs[outputs] =
            allocate(bytes, false);
        /* A GPU slows its clock while it waits for the next problem. Repeating this wakes it. */
        for (int pass = 0; pass < (cuemu_watch_launches ? 1 : WARMING_PASSES); pass++)
            must(cudaMemset(d_outputs[outputs], 0xFF, bytes));
    }

    cudaError_t status = time_solve(call);
    if (order == WORKER_MEASURE && cuemu_end_measuring)
        cuemu_end_measuring(d_outputs, outputs, solution_out_total(&shape),
                            solution_in_total(&shape), report.measures);
    bool has_output = status == cudaSuccess && order != WORKER_ONLY_LAUNCH;
    report.status = status;
    for (int i = 0; i < SOLUTION_INPUTS && has_output && !is_profiled; i++)
        report.changed_inputs |= read_array(d_inputs[i], shape.in_bytes[i], false) != hashes[i];
    for (int i = 0; i < outputs && has_output && !is_profiled; i++)
        read_array(d_outputs[i], 1, false);
    if (status != cudaSuccess)
        snprintf(report.error, sizeof report.error, "%s (%d, %s)", cudaGetErrorString(status),
                 (int)status, cudaGetErrorName(status));
    send_report();
    for (int i = 0; i < outputs; i++) {
        if (has_output) read_array(d_outputs[i], *solution_out_bytes(&shape, i), true);
        cudaFree(d_outputs[i]);
    }
    for (void *d_input : d_inputs) cudaFree(d_input);
    cudaGetLastError(); /* of an array that was lost */
}

} // namespace

extern "C" int __wrap_main(int argc, char **argv) {
    choose_mode();
    if (cuemu_watch_launches) cuemu_watch_launches(note_launch);
    if (cuemu_on_crash) cuemu_on_crash([] { report_ending(WORKER_CRASHED); });
    if (atexit([] { report_ending(WORKER_EXITED); }) != 0) return 3;
    const char *device = getenv("LABGRADE_DEVICE");
    must(cudaSetDevice(device ? (int)strtol(device, nullptr, 10) : 0));
    must(cudaFree(nullptr));

    int (*volatile linked_solve)() = solve;
    worker_greeting greeting = {linked_solve != labgrade_no_solve, __real_main != nullptr};
    transfer(&greeting, sizeof greeting, true);
    if (__real_main && getenv("LABGRADE_MAIN")) {
        await_order();
        return __real_main(argc, argv);
    }
    for (solution_shape shape;;) {
        transfer(&shape, sizeof shape, false);
        serve(shape);
    }
}
