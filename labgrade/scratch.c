#include "scratch.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base.h"
#include "whole_file.h"

static const char *scratch;
static pid_t scratch_owner;
static volatile sig_atomic_t interruption;

static void on_interruption(int number) { interruption = number; }

/* A forked child inherits this, and must leave its parent's folder alone. */
static void remove_scratch(void) {
    if (getpid() == scratch_owner) remove_tree(scratch);
    if (!interruption) return;
    signal(interruption, SIG_DFL);
    raise(interruption);
}

static const char *new_folder(const char *parent) {
    if (!parent) parent = getenv("TMPDIR");
    if (!parent || !*parent) parent = "/tmp";
    const char *made = mkdtemp(textf("%s/labgrade-XXXXXX", parent));
    if (!made) die(EXIT_CANNOT, "cannot make a folder in %s: %s.", parent, strerror(errno));
    return full_path(made, EXIT_CANNOT);
}

const char *make_scratch(const char *parent) {
    if (!scratch) atexit(remove_scratch);
    const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (signal(endings[i], on_interruption) == SIG_IGN) signal(endings[i], SIG_IGN);
    scratch = new_folder(parent);
    scratch_owner = getpid();
    return scratch;
}

static const char *own_folder;
static pid_t own_folder_s_owner;

static void remove_own_folder(void) {
    if (getpid() == own_folder_s_owner) remove_tree(own_folder);
}

const char *private_folder(void) {
    if (own_folder && own_folder_s_owner == getpid()) return own_folder;
    if (!own_folder) atexit(remove_own_folder);
    own_folder_s_owner = getpid();
    return own_folder = new_folder(NULL);
}

void stop_if_interrupted(void) {
    if (interruption) die(EXIT_CANNOT, "interrupted.");
}
