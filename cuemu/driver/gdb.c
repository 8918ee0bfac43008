#include "gdb.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "error.h"

/* gdb is a child, since it reads the program from the temporary folder all along. */
int run_in_gdb(const cuemu_options *options, const char *script, const char *program) {
    word_list command = {0};
    words_add_all(&command, WORDS("gdb", "-q", "-x", script, "--args", program));
    words_add_all(&command, options->arguments.words);
    pid_t gdb;
    int cause = posix_spawnp(&gdb, "gdb", NULL, NULL, (char **)command.words, environ), status = 0;
    free(command.words);
    if (cause) die(EXIT_CANNOT, "cannot run gdb: %s. Install the package gdb.", strerror(cause));
    signal(SIGINT, SIG_IGN); /* Ctrl-C is now gdb's */
    while (waitpid(gdb, &status, 0) < 0 && errno == EINTR) continue;
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_CANNOT;
}
