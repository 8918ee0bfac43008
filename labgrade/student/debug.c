/* gdb on a solution. The problem is first written to a file, so gdb may run it again and again. */
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../check/problem.h"
#include "session.h"
#include "whole_file.h"

/* What labgrade would send the worker for the lab's first call. */
static void record_call(const session *own, const char *flags, const char *path) {
    const lab_task *task = &own->source.task;
    process_plan plan = judge_plan(task, task->seed);
    words_split(&plan.command, task->source_flags);
    add_problem(&plan.command, task, flags, task->seed, own->setup.scratch);
    process *lab = judge_start_remote(plan);
    solution_shape shape;
    if (!process_receive(lab, &shape, sizeof shape))
        die(EXIT_BAD_INPUT, "this problem never calls solve. %s", judge_finish(lab).message);
    size_t inputs = solution_in_total(&shape);
    char *call = host_alloc(sizeof shape + inputs + 1, 1);
    memcpy(call, &shape, sizeof shape);
    if (!process_receive(lab, call + sizeof shape, inputs))
        die(EXIT_CANNOT, "%s", judge_finish(lab).message);
    call[sizeof shape + inputs] = WORKER_GO;
    process_stop(lab);
    write_whole(path, call, sizeof shape + inputs + 1);
    free(call);
}

int debug_case(session *own, const char *flags) {
    const char *gdb = find_program("gdb"), *call = textf("%s/call", own->setup.scratch),
               *folder = own->source.placed.folder;
    if (!gdb) die(EXIT_CANNOT, "this needs gdb. On Debian and Ubuntu: sudo apt install gdb");
    record_call(own, flags, call);
    const char *const *words =
        WORDS(gdb, "-q", "-cd", folder, "-x", suite_file("libexec/cuemu/start.gdb"), "--args",
              solution_program(BUILD_CHECKER));
    pid_t child;
    int status = 0;
    flush_stdout();
    if (setenv("LABGRADE_CALL", call, 1) != 0 ||
        (errno = posix_spawn(&child, gdb, NULL, NULL, (char *const *)words, environ)))
        die(EXIT_CANNOT, "cannot start gdb: %s.", strerror(errno));
    signal(SIGINT, SIG_IGN); /* Ctrl-C is for gdb */
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_CANNOT;
}
