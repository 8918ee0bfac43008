#include "pool.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../scratch.h"
#include "whole_file.h"

enum { POLL_US = 2000, QUIET_MS = 10000, REDRAW_MS = 200 };

void show_progress(const char *label, size_t done, size_t count) {
    static double began_ms, shown_ms;
    double now = host_clock_ms();
    bool is_terminal = isatty(STDERR_FILENO);
    if (!began_ms) began_ms = shown_ms = now;
    if (done == count) {
        if (is_terminal) fputs("\r\033[K", stderr);
        began_ms = 0;
    } else if (now - shown_ms > (is_terminal ? REDRAW_MS : QUIET_MS)) {
        shown_ms = now;
        double left = (now - began_ms) / 1000 * (double)(count - done) / (double)(done + !done);
        fprintf(stderr, "%slabgrade: %s, %zu of %zu done%s%s%s", is_terminal ? "\r" : "", label,
                done, count, done > 2 ? ", about " : "",
                done > 2 ? textf("%s left", format_seconds(left).text) : "",
                is_terminal ? "\033[K" : "\n");
    }
}

static const char *log_path(const char *logs, size_t job) { return textf("%s/%zu.log", logs, job); }

static struct {
    pid_t owner, *children;
    int room;
} pool_state;

/* Each child removes its own files, and must be done before its parent's folder goes. */
static void end_children(void) {
    for (int pass = 0; pass < 2 && getpid() == pool_state.owner; pass++)
        for (int i = 0; i < pool_state.room; i++)
            if (pool_state.children[i])
                pass ? waitpid(pool_state.children[i], NULL, 0)
                     : kill(pool_state.children[i], SIGTERM);
}

static pid_t start_job(const job_pool *pool, size_t job) {
    fflush(NULL);
    pid_t child = fork();
    if (child < 0) die(EXIT_CANNOT, "cannot start a process: %s.", strerror(errno));
    if (child > 0) return child;
    int log = open(log_path(pool->logs, job), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (log < 0 || dup2(log, STDERR_FILENO) < 0 || prctl(PR_SET_PDEATHSIG, SIGTERM) != 0 ||
        getppid() != pool_state.owner)
        _exit(EXIT_CANNOT);
    pool->run(job, pool->context);
    exit(EXIT_AGREES);
}

void run_pool(const job_pool *pool, size_t first, size_t step) {
    if (!pool_state.owner) atexit(end_children);
    pool_state.owner = getpid();
    pool_state.children = arena_keep(host_alloc((size_t)pool->at_once, sizeof(pid_t)));
    pool_state.room = pool->at_once;
    size_t next = first, done = 0,
           count = first < pool->count ? (pool->count - first + step - 1) / step : 0;
    while (done < count) {
        stop_if_interrupted();
        for (pid_t *child = pool_state.children; child < pool_state.children + pool->at_once;
             child++) {
            if (*child && waitpid(*child, NULL, WNOHANG) != 0) *child = 0, done++;
            if (!*child && next < pool->count) *child = start_job(pool, next), next += step;
        }
        show_progress(pool->label, done, count);
        usleep(POLL_US);
    }
    stop_if_interrupted();
}

const char *job_complaint(const char *logs, size_t job) {
    const char *path = log_path(logs, job), *prefix = "labgrade: ";
    size_t size = 0;
    char *text = exists(path) ? arena_keep(read_whole(path, &size)) : NULL;
    while (size && text[size - 1] == '\n') text[--size] = '\0';
    return size
               ? printable(text + (strncmp(text, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0))
               : NULL;
}
