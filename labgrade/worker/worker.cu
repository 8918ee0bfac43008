/* The main program of a student's solution: it calls `solve` whenever labgrade asks. */
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../../cuemu/checker/embedding.h"
#include "protocol.h"
#include "solution.h"

namespace {

constexpr int WARMING_PASSES = 200;

void transfer(void *bytes, size_t count, bool sending) {
    for (char *at = (char *)bytes; count > 0;) {
        ssize_t moved =
            sending ? write(WORKER_CHANNEL, at, count) : read(WORKER_CHANNEL, at, count);
        if (moved <= 0) _exit(0); /* labgrade has no more to ask */
        at += moved;
        count -= (size_t)moved;
    }
}

void say_ready() {
    char word = WORKER_READY;
    transfer(&word, 1, true);
}

void must(cudaError_t status) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "CUDA failed outside solve: %s.\n", cudaGetErrorString(status));
    _exit(3);
}

/* An array on both sides. */
class Buffer {
public:
    explicit Buffer(size_t size) : bytes(size), host((char *)malloc(2 * size + 1)) {
        must(host ? cudaSuccess : cudaErrorMemoryAllocation);
    }
    Buffer(const Buffer &) = delete;
    ~Buffer() {
        cudaFree(device);
        free(host);
    }

    void receive() {
        transfer(host, bytes, false);
        if (bytes) must(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice));
    }

    bool has_changed() const {
        if (bytes) must(cudaMemcpy(host + bytes, device, bytes, cudaMemcpyDeviceToHost));
        return memcmp(host, host + bytes, bytes) != 0;
    }

    size_t bytes;
    char *host;
    void *device = nullptr;
};

/* Waiting for the whole device, and not for one stream, counts the work on every other. */
cudaError_t time_solve(const solution_call &call, worker_report *report) {
    cudaEvent_t start, stop;
    must(cudaEventCreate(&start));
    must(cudaEventCreate(&stop));
    must(cudaDeviceSynchronize());
    char go;
    say_ready();
    transfer(&go, 1, false);
    must(cudaEventRecord(start));
    auto status = (cudaError_t)solution_adapter(&call);
    cudaError_t waited = cudaDeviceSynchronize(), unread = cudaGetLastError();
    if (status == cudaSuccess) status = waited != cudaSuccess ? waited : unread;
    if (status == cudaSuccess) {
        float ms;
        must(cudaEventRecord(stop));
        must(cudaEventSynchronize(stop));
        must(cudaEventElapsedTime(&ms, start, stop));
        report->ms = ms;
    }
    say_ready();
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    return status;
}

void serve(const solution_shape &shape) {
    Buffer first(shape.in_bytes[0]), second(shape.in_bytes[1]), output(shape.out_bytes);
    /* The checker calls an allocation by the name that cudaMalloc was given. */
    void *first_input = nullptr, *second_input = nullptr, *result = nullptr;
    if (first.bytes) must(cudaMalloc(&first_input, first.bytes));
    if (second.bytes) must(cudaMalloc(&second_input, second.bytes));
    must(cudaMalloc(&result, output.bytes));
    first.device = first_input, second.device = second_input, output.device = result;
    first.receive();
    second.receive();
    /* A GPU slows its clock while it waits for the next problem. Repeating this wakes it. */
    for (int pass = 0; pass < (cuemu_launches ? 1 : WARMING_PASSES); pass++)
        must(cudaMemset(result, 0xFF, output.bytes));

    worker_report report = {};
    cudaError_t status = time_solve({shape, result, {first_input, second_input}}, &report);
    fflush(stdout);
    if (status == cudaSuccess) {
        report.changed_inputs = first.has_changed() || second.has_changed();
        must(cudaMemcpy(output.host, result, output.bytes, cudaMemcpyDeviceToHost));
    } else {
        snprintf(report.error, sizeof report.error, "%s (%d, %s)", cudaGetErrorString(status),
                 (int)status, cudaGetErrorName(status));
    }
    cuemu_report found = cuemu_take_report ? cuemu_take_report() : cuemu_report{};
    report.launches = cuemu_launches ? (uint32_t)cuemu_launches() : 1;
    report.faults = (uint32_t)found.faults;
    report.text_bytes = found.text ? (uint32_t)strnlen(found.text, WORKER_MOST_TEXT) : 0;
    transfer(&report, sizeof report, true);
    transfer(found.text, report.text_bytes, true);
    if (status == cudaSuccess) transfer(output.host, output.bytes, true);
    free(found.text);
    free(found.json);
}

} // namespace

int main() {
    if (cuemu_embed) cuemu_embed(true, false);
    const char *device = getenv("LABGRADE_DEVICE");
    must(cudaSetDevice(device ? (int)strtol(device, nullptr, 10) : 0));
    must(cudaFree(nullptr));
    say_ready();
    for (solution_shape shape;;) {
        transfer(&shape, sizeof shape, false);
        serve(shape);
    }
}
