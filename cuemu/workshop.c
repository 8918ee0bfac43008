#include "workshop.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lasting.h"
#include "rewrite/unsupported.h"
#include "text.h"
#include "whole_file.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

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

void workshop_close(void) {
    if (!folder) return;
    remove_tree(folder);
    folder = NULL;
    for (int i = 0; i < ENDINGS; i++) sigaction(endings[i], &before[i], NULL);
    if (ending) raise(ending);
}

void workshop_open(void) {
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
    atexit(workshop_close);
}

const char *workshop_path(const char *extension, int number) {
    return textf("%s/%d%s", folder, number, extension);
}

/* The compiler says only that a header or a name is missing. This says whose doing that is. */
static _Noreturn void explain_failure(const char *log) {
    if (strstr(log, "No space left on device") || strstr(log, "Killed signal") ||
        strstr(log, "out of memory"))
        die(EXIT_CANNOT, "the compiler ran out of memory or disk space.");
    const char *header = strstr(log, "fatal error: ");
    if (header) header += strlen("fatal error: ");
    const char *library = header ? unsupported_header(header, strcspn(header, ":\n")) : NULL;
    if (library) die(EXIT_BAD_INPUT, "cuemu does not support %s.", library);
    for (const char *name = log; (name = strstr(name, "error: '")); name++) {
        name += strlen("error: '");
        int length = (int)strspn(name, NAME_CHARACTERS);
        bool is_missing = strncmp(name + length, "' was not declared", 18) == 0 ||
                          strncmp(name + length, "' does not name", 15) == 0;
        if (is_missing && (strncmp(name, "cuda", 4) == 0 || strncmp(name, "__", 2) == 0))
            die(EXIT_BAD_INPUT, "%.*s is misspelt, or a part of CUDA that cuemu does not support.",
                length, name);
    }
    die(EXIT_BAD_INPUT, "the program does not compile.");
}

static pid_t start(const word_list *command, const char *log) {
    word_list environment = {0};
    words_add_all(&environment, (const char *[]){textf("TMPDIR=%s", folder), "LC_ALL=C", NULL});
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

void run_tool(const word_list *command, bool verbose) {
    for (size_t i = 0; verbose && i < command->count; i++)
        fprintf(stderr, "%s%c", command->words[i], i + 1 < command->count ? ' ' : '\n');
    const char *path = workshop_path(".log", 0);
    int status = 0;
    tool = start(command, path);
    if (ending) kill(-tool, SIGKILL);
    while (waitpid(tool, &status, 0) < 0 && errno == EINTR) continue;
    tool = 0;
    if (ending) exit(EXIT_CANNOT);
    size_t size;
    char *log = read_whole(path, &size);
    fwrite(log, 1, size, stderr);
    if (status != 0) explain_failure(log);
    free(log);
}
