/* CUDA's error state, and the emulator's own. */
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "format.h"
#include "observer.h"

namespace {

thread_local cudaError_t last_error = cudaSuccess;
std::atomic<cudaError_t> kernel_error{cudaSuccess};

} // namespace

namespace cuemu {

cudaError_t fail(cudaError_t error) {
    if (error != cudaSuccess) last_error = error;
    return error;
}

void set_sticky_error(cudaError_t error) { kernel_error = error; }

cudaError_t swap_last_error(cudaError_t error) { return std::exchange(last_error, error); }

void clear_errors() { kernel_error = last_error = cudaSuccess; }

cudaError_t sticky_error() { return fail(kernel_error); }

bool kernel_has_failed() { return kernel_error != cudaSuccess; }

char first_fault[512];

void report_fault(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    std::string message = vformatted(format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "emulator: %s\n", message.c_str());
    if (!*first_fault) message.copy(first_fault, sizeof first_fault - 1);
}

void give_up(const char *reason) {
    fprintf(stderr, "emulator: %s\n", reason);
    exit(EXIT_CANNOT);
}

bool setting(const char *name, unsigned long long *value) {
    const char *text = getenv(name);
    if (!text || !*text) return false;
    char *end;
    errno = 0;
    *value = strtoull(text, &end, 10);
    if (errno || *end || *text < '0' || *text > '9') {
        fprintf(stderr, "emulator: %s must be a whole number, not '%s'.\n", name, text);
        exit(EXIT_BAD_INPUT);
    }
    return true;
}

} // namespace cuemu

cudaError_t cudaPeekAtLastError() {
    if (cuemu::observer) cuemu::observer->error_was_read();
    return last_error;
}

cudaError_t cudaGetLastError() {
    cudaError_t error = cudaPeekAtLastError();
    last_error = cudaSuccess;
    return error;
}

const char *cudaGetErrorName(cudaError_t error) {
#define NAME(name, number, text)                                                                   \
    case name: return #name;
    switch (error) { CUEMU_ERRORS(NAME) }
    return "unrecognized error code";
}

const char *cudaGetErrorString(cudaError_t error) {
#define TEXT(name, number, text)                                                                   \
    case name: return text;
    switch (error) { CUEMU_ERRORS(TEXT) }
    return "unrecognized error code";
}
