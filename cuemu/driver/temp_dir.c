#include "temp_dir.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "arena.h"
#include "whole_file.h"

static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
enum { ENDINGS = sizeof endings / sizeof *endings };

static char *folder;
static volatile sig_atomic_t tool, ending;
static struct sigaction before[ENDINGS];

/* The tool has a process group of its own, so that its helpers end with it. */
static void on_signal(int number) {
    ending = number;
    if (tool) kill(-tool, SIGKILL);
}

void temp_close(void) {
    if (!folder) return;
    remove_tree(folder);
    folder = NULL;
    for (int i = 0; i < ENDINGS; i++) sigaction(endings[i], &before[i], NULL);
    if (ending) raise(ending);
}

void temp_open(void) {
    const char *root = getenv("TMPDIR");
    if (!root || !*root) root = "/tmp";
    for (int i = 0; i < ENDINGS; i++) {
        sigaction(endings[i], NULL, &before[i]);
        if (before[i].sa_handler != SIG_IGN) signal(endings[i], on_signal);
    }
    folder = mkdtemp(textf("%s/cuemu-XXXXXX", root));
    if (!folder)
        die(EXIT_CANNOT, "cannot make a folder in %s: %s. Set TMPDIR to another.", root,
            strerror(errno));
    atexit(temp_close);
}

const char *temp_path(const char *extension, int number) {
    return textf("%s/%d%s", folder, number, extension);
}

static pid_t start(const word_list *command, const char *log) {
    word_list environment = {0};
    words_add_all(&environment, WORDS(textf("TMPDIR=%s", folder), "LC_ALL=C"));
    for (char **entry = environ; *entry; entry++)
        if (strncmp(*entry, "TMPDIR=", 7) != 0 && strncmp(*entry, "LC_ALL=", 7) != 0)
            words_add(&environment, *entry);
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    pid_t child = 0;
    int cause = posix_spawn_file_actions_init(&files);
    if (!cause)
        cause = posix_spawn_file_actions_addopen(&files, STDERR_FILENO, log,
                                                 O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (!cause) cause = posix_spawnattr_init(&attributes);
    if (!cause) cause = posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    if (!cause)
        cause = posix_spawnp(&child, command->words[0], &files, &attributes,
                             (char **)command->words, (char **)environment.words);
    if (cause)
        die(EXIT_CANNOT, "cannot run the compiler %s: %s. Install g++, or name one with -ccbin.",
            command->words[0], strerror(cause));
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    free(environment.words);
    return child;
}

bool run_tool(const word_list *command, const char **log) {
    const char *path = temp_path(".log", 0);
    int status = 0;
    tool = start(command, path);
    if (ending) kill(-tool, SIGKILL);
    while (waitpid(tool, &status, 0) < 0 && errno == EINTR) continue;
    tool = 0;
    if (ending) exit(EXIT_CANNOT);
    size_t size;
    *log = arena_keep(read_whole(path, &size));
    return status == 0;
}
