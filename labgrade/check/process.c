#include "process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../scratch.h"
#include "../worker/protocol.h"
#include "usage.h"

enum { MOST_RUNNING = 4, TICK_MS = 20, LONGEST_TICK_MS = 200 };

static process *running[MOST_RUNNING];

void pass_on(word_list *environment, const char *names) {
    for (const char *const *name = parts_of(names, " "); *name; name++)
        if (getenv(*name)) words_add(environment, textf("%s=%s", *name, getenv(*name)));
}

/* Whatever labgrade was started with could lead out of the sandbox. */
static void close_others(int first) {
    DIR *open_files = opendir("/proc/self/fd");
    for (struct dirent *entry; open_files && (entry = readdir(open_files));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (descriptor >= first) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    }
    if (open_files) closedir(open_files);
}

static _Noreturn void become(const process_plan *plan, int output, int channel) {
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    channel = channel < 0 ? -1 : fcntl(channel, F_DUPFD_CLOEXEC, WORKER_CHANNEL + 1);
    bool is_set = dup2(nothing, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
                  dup2(output, STDERR_FILENO) >= 0 &&
                  (channel < 0 || dup2(channel, WORKER_CHANNEL) >= 0) && setsid() >= 0 &&
                  (!plan->folder || chdir(plan->folder) == 0);
    close_others(WORKER_CHANNEL + plan->has_channel);
    signal(SIGPIPE, SIG_DFL);
    if (is_set && plan->prepare) plan->prepare(plan->context);
    if (is_set && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0)
        execvpe(plan->command.words[0], (char **)plan->command.words,
                (char **)plan->environment.words);
    dprintf(STDERR_FILENO, "cannot start %s: %s.\n", plan->command.words[0], strerror(errno));
    _exit(EXIT_CANNOT);
}

static void stop_all(void) {
    for (int i = 0; i < MOST_RUNNING; i++)
        if (running[i]) process_stop(running[i]);
}

process *process_start(process_plan plan) {
    static bool is_arranged;
    if (!is_arranged) is_arranged = atexit(stop_all) == 0;
    int slot = 0, output[2], channel[2] = {-1, -1};
    while (slot < MOST_RUNNING && running[slot]) slot++;
    if (slot == MOST_RUNNING || pipe2(output, O_CLOEXEC) != 0 ||
        (plan.has_channel && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) != 0))
        die(EXIT_CANNOT, "cannot make a pipe: %s.", strerror(errno));
    words_add(&plan.environment, "LC_ALL=C");
    pid_t pid = fork();
    if (pid < 0) die(EXIT_CANNOT, "cannot start a process: %s.", strerror(errno));
    if (pid == 0) become(&plan, output[1], channel[1]);
    close(output[1]);
    if (plan.has_channel) close(channel[1]);
    fcntl(output[0], F_SETFL, O_NONBLOCK);
    free(plan.command.words);
    free(plan.environment.words);

    process *child = running[slot] = arena_keep(host_alloc(1, sizeof *child));
    *child = (process){pid,
                       channel[0],
                       output[0],
                       plan.limits,
                       .looked_ms = host_clock_ms(),
                       .head = arena_keep(host_alloc(plan.limits.kept_output + 1, 1)),
                       .tail = arena_keep(host_alloc(plan.limits.kept_output + 1, 1))};
    return child;
}

static void keep(process *child, const char *bytes, size_t count) {
    size_t half = child->limits.kept_output / 2;
    for (size_t i = 0; i < count; i++, child->printed++) {
        char c = (char)(bytes[i] ? bytes[i] : ' ');
        if (child->printed < half) {
            child->head[child->printed] = c;
            continue;
        }
        if (child->tail_bytes == 2 * half)
            memmove(child->tail, child->tail + half, child->tail_bytes = half);
        child->tail[child->tail_bytes++] = c;
    }
}

static void read_output(process *child) {
    char piece[1 << 14];
    while (child->output >= 0 && child->printed <= MOST_OUTPUT_BYTES) {
        ssize_t got = read(child->output, piece, sizeof piece);
        if (got < 0) return;
        if (got == 0) close(child->output), child->output = -1;
        keep(child, piece, (size_t)got);
    }
}

static bool reap(process *child, int options) {
    int status = 0;
    if (child->has_ended || waitpid(child->pid, &status, options) == 0) return child->has_ended;
    child->has_ended = true;
    child->status = WIFSIGNALED(status) ? SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
    read_output(child);
    if (child->output >= 0) close(child->output), child->output = -1;
    if (child->channel >= 0) close(child->channel), child->channel = -1;
    for (int i = 0; i < MOST_RUNNING; i++)
        if (running[i] == child) running[i] = NULL;
    return true;
}

void process_stop(process *child) {
    if (!child->has_ended) kill_tree(child->pid);
    reap(child, 0);
}

/* A long gap between two looks is the machine's doing, such as a laptop's sleep. */
static void enforce_limits(process *child, bool is_awaited) {
    double passed_ms = host_clock_ms() - child->looked_ms;
    if (passed_ms < TICK_MS && child->printed <= MOST_OUTPUT_BYTES) return;
    child->looked_ms += passed_ms;
    tree_usage usage = measure_tree(child->pid);
    double slept = is_awaited && !usage.is_runnable ? fmin(passed_ms, LONGEST_TICK_MS) / 1000 : 0;
    child->seconds += fmax(slept, usage.processor_seconds - child->processor_seconds);
    child->processor_seconds = fmax(child->processor_seconds, usage.processor_seconds);
    child->over = child->printed > MOST_OUTPUT_BYTES                        ? OVER_OUTPUT
                  : usage.memory_bytes > child->limits.memory_bytes         ? OVER_MEMORY
                  : usage.threads > MOST_THREADS && !child->has_any_threads ? OVER_THREADS
                  : child->seconds > child->limits.seconds                  ? OVER_TIME
                                                                            : WITHIN_LIMITS;
    if (child->over) process_stop(child);
}

/* Returns after a tick at the latest. */
static void watch(process *awaited, short events) {
    struct pollfd wanted[MOST_RUNNING + 1] = {{events ? awaited->channel : -1, events, 0}};
    for (int i = 0; i < MOST_RUNNING; i++)
        wanted[i + 1] = (struct pollfd){running[i] ? running[i]->output : -1, POLLIN, 0};
    poll(wanted, MOST_RUNNING + 1, awaited->output < 0 && !events ? 1 : TICK_MS);
    stop_if_interrupted();
    for (int i = 0; i < MOST_RUNNING; i++) {
        if (running[i] && wanted[i + 1].revents) read_output(running[i]);
        if (running[i]) enforce_limits(running[i], running[i] == awaited);
    }
}

void process_finish(process *child) {
    while (!reap(child, WNOHANG)) watch(child, 0);
}

static bool transfer(process *child, char *bytes, size_t count, bool sending) {
    while (count > 0 && !child->has_ended) {
        ssize_t moved = sending ? send(child->channel, bytes, count, MSG_DONTWAIT | MSG_NOSIGNAL)
                                : recv(child->channel, bytes, count, MSG_DONTWAIT);
        if (moved > 0) bytes += moved, count -= (size_t)moved;
        else if (moved < 0 && errno == EAGAIN) watch(child, sending ? POLLOUT : POLLIN);
        else process_finish(child);
    }
    return count == 0;
}

bool process_send(process *child, const void *bytes, size_t count) {
    return transfer(child, (char *)bytes, count, true);
}

bool process_receive(process *child, void *bytes, size_t count) {
    return transfer(child, bytes, count, false);
}

const char *process_output(process *child) {
    read_output(child);
    bool has_gap = child->printed > strlen(child->head) + child->tail_bytes;
    return printable(textf("%s%s%.*s", child->head, has_gap ? "\n[...]\n" : "",
                           (int)child->tail_bytes, child->tail));
}

const char *process_fate(const process *child) {
    switch (child->over) {
    case OVER_TIME: return textf("ran for over %g s", child->limits.seconds);
    case OVER_MEMORY:
        return textf("used over %.0f MiB of memory", child->limits.memory_bytes / 0x1p20);
    case OVER_THREADS: return textf("started over %d threads or processes", MOST_THREADS);
    case OVER_OUTPUT: return textf("printed over %d MiB", MOST_OUTPUT_BYTES >> 20);
    case WITHIN_LIMITS: break;
    }
    return child->status > SIGNALLED && child->status < SIGNALLED + SIGRTMIN
               ? textf("crashed (%s)", strsignal(child->status - SIGNALLED))
               : textf("ended with exit code %d", child->status);
}
