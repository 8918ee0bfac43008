/* A thread that mostly sleeps looks at the counters. It counts time by its own ticks, so a stop in
 * a debugger does not count. On a terminal it keeps to one line, and elsewhere it speaks ever less.
 */
#include "progress.h"

#include <csignal>
#include <cstdio>
#include <mutex>
#include <pthread.h>
#include <unistd.h>

#include "debugger.h"
#include "runtime.h"

namespace cuemu {

Progress progress;

namespace {

constexpr unsigned TICKS_A_SECOND = 10;

unsigned long long patience = 0; /* seconds of kernels before the first report, or 0 for never */
std::mutex line_lock;
bool has_open_line;

struct Duration {
    explicit Duration(double seconds) {
        if (seconds < 100) snprintf(text, sizeof text, "%.*f s", seconds < 1 ? 2 : 0, seconds);
        else if (seconds < 6000) snprintf(text, sizeof text, "%.0f min", seconds / 60);
        else snprintf(text, sizeof text, "%.0f h", seconds / 3600);
    }
    char text[32];
};

/* `in_all` is the time that kernels have run, and `in_launch` the part of that of this one. */
void describe(char (&line)[256], const char *kernel, double in_all, double in_launch) {
    size_t begun = progress.launches_begun, queued = progress.launches_issued - begun;
    double share = (double)progress.blocks_done / (double)progress.blocks;
    bool is_one_of_many = begun > 1 && in_launch < 1;
    double each = is_one_of_many ? in_all / (double)begun : in_launch / share;
    Duration left(each * (1 - share + (double)queued));
    if (is_one_of_many && !queued)
        snprintf(line, sizeof line, "%zu launches so far, of %s each; now kernel %.40s", begun,
                 Duration(each).text, kernel);
    else if (!is_one_of_many && !(share > 0))
        snprintf(line, sizeof line, "kernel %.40s has run for %s, and no block has ended yet",
                 kernel, Duration(in_launch).text);
    else if (queued)
        snprintf(line, sizeof line, "kernel %.40s, launch %zu of %zu; about %s left", kernel, begun,
                 begun + queued, left.text);
    else
        snprintf(line, sizeof line, "kernel %.40s is %.0f%% done; about %s left of this launch",
                 kernel, 100 * share, left.text);
}

void *watch(void * /*unused*/) {
    bool is_terminal = isatty(STDERR_FILENO);
    size_t launch = 0, ticks = 0, ticks_in_launch = 0, next_report = patience * TICKS_A_SECOND;
    for (;;) {
        usleep(1000000 / TICKS_A_SECOND);
        std::lock_guard<std::mutex> hold(line_lock);
        const char *kernel = running_kernel;
        if (!kernel || !progress.blocks) continue;
        if (launch != progress.launches_begun)
            launch = progress.launches_begun, ticks_in_launch = 0;
        ticks_in_launch++;
        if (++ticks < next_report) continue;
        char line[256], framed[300];
        describe(line, kernel, (double)ticks / TICKS_A_SECOND,
                 (double)ticks_in_launch / TICKS_A_SECOND);
        int length = snprintf(
            framed, sizeof framed,
            is_terminal ? "\r\033[K\033[?7lemulator: %s\033[?7h\r" : "emulator: %s.\n", line);
        has_open_line = write(STDERR_FILENO, framed, (size_t)length) > 0 && is_terminal;
        next_report = is_terminal ? ticks + TICKS_A_SECOND / 2 : 2 * ticks;
    }
}

/* The program's signals are not this thread's. If it cannot start, there are only no reports. */
bool start_watching() {
    sigset_t all, before;
    sigfillset(&all);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 1 << 19);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    bool has_started =
        pthread_create(&thread, &attributes, watch, nullptr) == 0 && pthread_detach(thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    pthread_attr_destroy(&attributes);
    return has_started;
}

} // namespace

void report_progress() {
    if (!setting("CUEMU_PROGRESS", &patience)) patience = is_debugged() ? 0 : 5;
}

void note_launch_begins(size_t blocks) {
    [[maybe_unused]] static const bool is_watched = patience && start_watching();
    progress.blocks_done = 0;
    progress.launches_begun++;
    progress.blocks = blocks;
}

void note_launch_ends() {
    std::lock_guard<std::mutex> hold(line_lock);
    progress.blocks = 0;
    if (has_open_line) fputs("\r\033[K", stderr);
    has_open_line = false;
}

} // namespace cuemu
