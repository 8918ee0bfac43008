#include "outfile.h"

#include <errno.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host.h"
#include "text.h"

typedef struct staged {
    char *path;      /* as the user wrote it */
    char *target;    /* with links followed, so that a link stays a link */
    char *temporary; /* NULL for a pipe or a device, which is written directly */
    FILE *file;
    struct staged *next;
} staged;

static staged *volatile pending;

static void remove_temporaries(void) {
    for (const staged *s = pending; s; s = s->next)
        if (s->temporary) unlink(s->temporary);
}

static void on_signal(int number) {
    remove_temporaries();
    signal(number, SIG_DFL);
    raise(number);
}

static void arrange_clean_up(void) {
    static bool arranged;
    if (arranged) return;
    arranged = true;
    if (atexit(remove_temporaries) != 0) die(EXIT_CANNOT, "out of memory.");
    const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        struct sigaction own; /* a program with a handler of its own goes on to exit */
        if (sigaction(endings[i], NULL, &own) == 0 && own.sa_handler == SIG_DFL)
            signal(endings[i], on_signal);
    }
    signal(SIGXFSZ, SIG_IGN); /* a quota then shows as a failed write */
}

static _Noreturn void cannot_write(const char *path, int cause) {
    die(EXIT_CANNOT, "cannot write %s: %s.", path, strerror(cause));
}

static char *follow_links(const char *path) {
    char *target = realpath(path, NULL);
    return target ? target : text_format("%s", path);
}

bool outfile_can_write(const char *path, lab_error *error) {
    struct stat about;
    bool exists = stat(path, &about) == 0;
    int cause = !exists && errno != ENOENT ? errno : 0;
    if (exists) cause = S_ISDIR(about.st_mode) ? EISDIR : access(path, W_OK) != 0 ? errno : 0;
    if (cause) return fail(error, EXIT_CANNOT, "cannot write %s: %s.", path, strerror(cause));
    if (exists && !S_ISREG(about.st_mode)) return true;
    char *target = follow_links(path);
    const char *folder = dirname(target);
    bool can =
        access(folder, W_OK | X_OK) == 0 ||
        fail(error, EXIT_CANNOT, "cannot write %s: folder %s: %s.", path, folder, strerror(errno));
    free(target);
    return can;
}

void outfile_check(const char *path) {
    lab_error error;
    if (!outfile_can_write(path, &error)) die_of(&error);
}

static mode_t default_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

FILE *outfile_open(const char *path) {
    outfile_check(path);
    arrange_clean_up();
    staged *s = host_alloc(1, sizeof *s);
    s->path = text_format("%s", path);
    s->target = follow_links(path);
    struct stat about;
    bool exists = stat(path, &about) == 0;
    if (!exists || S_ISREG(about.st_mode)) {
        const char *slash = strrchr(s->target, '/');
        s->temporary =
            text_format("%.*s.lab-XXXXXX", slash ? (int)(slash + 1 - s->target) : 0, s->target);
    }
    s->next = pending;
    pending = s;
    if (s->temporary) {
        int descriptor = mkstemp(s->temporary);
        if (descriptor < 0) cannot_write(path, errno);
        /* Some file systems, such as Windows drives under WSL, have no modes to set. */
        (void)fchmod(descriptor, exists ? about.st_mode & 0777 : default_mode());
        s->file = fdopen(descriptor, "wb");
    } else {
        s->file = fopen(path, "wb");
    }
    if (!s->file) cannot_write(path, errno);
    return s->file;
}

void outfile_close(FILE *file) {
    for (staged *s = pending; s; s = s->next) {
        if (s->file != file) continue;
        s->file = NULL;
        if (fflush(file) != 0 || ferror(file) || (s->temporary && fsync(fileno(file)) != 0) ||
            fclose(file) != 0)
            cannot_write(s->path, errno);
        return;
    }
}

void outfile_commit(void) {
    while (pending) {
        staged *s = pending;
        if (s->temporary && rename(s->temporary, s->target) != 0) cannot_write(s->path, errno);
        pending = s->next;
        free(s->path);
        free(s->target);
        free(s->temporary);
        free(s);
    }
}

void make_folders(const char *path) {
    char *prefix = text_format("%s/", path);
    for (char *slash = prefix; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(prefix, 0777) != 0 && errno != EEXIST)
            die(EXIT_CANNOT, "cannot make the folder %s: %s.", prefix, strerror(errno));
        *slash = '/';
    }
    free(prefix);
}
