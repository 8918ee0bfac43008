#include "sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <libgen.h>
#include <linux/seccomp.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../labs.h"
#include "filter.h"

enum { FILTER_DESCRIPTOR = 9, MOST_OPEN_FILES = 256 };

typedef struct {
    const sandbox *box;
    sandbox_purpose purpose;
} confinement;

static const struct passwd *account_of(const sandbox *box) {
    const struct passwd *account = getpwnam(box->user);
    if (!account || account->pw_uid == 0)
        die(EXIT_BAD_INPUT, "'%s' is not an unprivileged user of this machine.",
            format_excerpt(box->user).text);
    return account;
}

void sandbox_make_folder(const sandbox *box, const char *path) {
    if (mkdir(path, 0700) != 0) die(EXIT_CANNOT, "cannot make %s: %s.", path, strerror(errno));
    if (!box->user) return;
    const struct passwd *account = account_of(box);
    if (chown(path, account->pw_uid, account->pw_gid) != 0 ||
        chmod(dirname(textf("%s", path)), 0711) != 0)
        die(EXIT_CANNOT, "only root can run a solution as %s: %s.", box->user, strerror(errno));
}

static bool lower_limit(int resource, rlim_t most) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0) return false;
    limit.rlim_cur = limit.rlim_max = limit.rlim_max < most ? limit.rlim_max : most;
    return setrlimit(resource, &limit) == 0;
}

static bool become_user(const sandbox *box) {
    const struct passwd *account = account_of(box);
    return setgroups(0, NULL) == 0 && setgid(account->pw_gid) == 0 && setuid(account->pw_uid) == 0;
}

/* bubblewrap has processes of its own to start, so it reads the filter and applies it after. */
static bool apply_filter(const confinement *how) {
    struct sock_fprog filter = solution_filter(how->purpose == FOR_GPU);
    if (!how->box->uses_bubblewrap)
        return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
               prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
    int ends[2];
    ssize_t bytes = filter.len * (ssize_t)sizeof *filter.filter;
    return pipe2(ends, O_CLOEXEC) == 0 && write(ends[1], filter.filter, (size_t)bytes) == bytes &&
           dup2(ends[0], FILTER_DESCRIPTOR) >= 0 && fcntl(FILTER_DESCRIPTOR, F_SETFD, 0) == 0;
}

static void confine(void *context) {
    const confinement *how = context;
    bool compiles = how->purpose == FOR_COMPILER;
    /* If memory runs out between two looks, the kernel should pick this process. */
    FILE *priority = fopen("/proc/self/oom_score_adj", "w");
    if (priority) fputs("1000", priority), fclose(priority);
    /* A solution that reads unset memory then reads the same each time. Containers may refuse. */
    if (how->purpose == FOR_EMULATOR) (void)personality(ADDR_NO_RANDOMIZE);
    if (lower_limit(RLIMIT_CORE, 0) && lower_limit(RLIMIT_NOFILE, MOST_OPEN_FILES) &&
        lower_limit(RLIMIT_FSIZE, compiles ? MOST_COMPILED_BYTES : 0) &&
        (!how->box->user || become_user(how->box)) && (compiles || apply_filter(how)))
        return;
    dprintf(STDERR_FILENO, "cannot set the limits: %s.\n", strerror(errno));
    _exit(EXIT_CANNOT);
}

static bool lies_in(const char *path, const word_list *folders) {
    for (size_t i = 0; i < folders->count; i++) {
        size_t length = strlen(folders->words[i]);
        if (strncmp(path, folders->words[i], length) == 0 && (!path[length] || path[length] == '/'))
            return true;
    }
    return false;
}

static void show(word_list *command, word_list *shown, const char *path) {
    if (*path != '/' || !path[1] || !exists(path) || lies_in(path, shown)) return;
    words_add_all(command, WORDS("--ro-bind", path, path));
    words_add(shown, path);
}

/* A toolchain may live anywhere, as under conda or a cluster's modules. */
static void show_system(word_list *command, word_list *shown, bool compiles) {
    for (const char *const *path = WORDS("/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache",
                                         "/etc/alternatives", "/etc/nvcc.profile");
         *path; path++)
        show(command, shown, *path);
    for (const char *const *path = parts_of(getenv("LD_LIBRARY_PATH"), ":"); *path; path++)
        show(command, shown, *path);
    for (const char *const *name = WORDS("g++", "nvcc"); compiles && *name; name++) {
        const char *program = find_program(*name);
        if (!program) continue;
        show(command, shown, dirname(dirname(textf("%s", full_path(program, EXIT_CANNOT)))));
        show(command, shown, dirname(textf("%s", program)));
    }
}

static void show_gpu(word_list *command, word_list *shown, const gpu_card *card) {
    glob_t nodes = {0};
    glob("/dev/{nvidia*,dxg}", GLOB_BRACE, NULL, &nodes);
    for (size_t i = 0; i < nodes.gl_pathc; i++) {
        const char *node = textf("%s", nodes.gl_pathv[i]);
        words_add_all(command, WORDS("--dev-bind", node, node));
    }
    globfree(&nodes);
    show(command, shown, "/sys");
    show(command, shown, card->driver_folder);
}

/* The labs are hidden too: a solution could have one of them compute its answer. */
static void hide(word_list *command, const word_list *shown, const sandbox *box, bool compiles) {
    word_list folders = {0};
    words_add_all(&folders, box->hidden.words);
    for (int i = 0; i < graded_lab_count; i++)
        if (graded_labs[i].folder) words_add(&folders, graded_labs[i].folder);
    words_add(&folders, suite_path("libexec"));
    for (size_t i = 0; i < folders.count; i++) {
        struct stat about;
        const char *path = folders.words[i];
        if (!lies_in(path, shown) || stat(path, &about) != 0) continue;
        if (!S_ISDIR(about.st_mode)) {
            words_add_all(command, WORDS("--ro-bind", "/dev/null", path));
            continue;
        }
        words_add_all(command, WORDS("--tmpfs", path));
        if (!compiles && i + 1 == folders.count)
            words_add_all(command, WORDS("--remount-ro", path));
    }
    free(folders.words);
    for (int i = 0; i < graded_lab_count; i++) {
        const char *program = suite_path(textf("bin/%s", graded_labs[i].name));
        if (!graded_labs[i].folder && lies_in(program, shown) && exists(program))
            words_add_all(command, WORDS("--ro-bind", "/dev/null", program));
    }
}

static word_list bubblewrap(const sandbox *box, sandbox_purpose purpose, const gpu_card *card,
                            const char *folder) {
    bool compiles = purpose == FOR_COMPILER;
    word_list command = {0}, shown = {0};
    words_split(&command,
                "bwrap --unshare-all --die-with-parent --cap-drop ALL --proc /proc --dev /dev");
    show_system(&command, &shown, compiles);
    if (purpose == FOR_GPU) show_gpu(&command, &shown, card);
    hide(&command, &shown, box, compiles);
    for (const char *const *part = WORDS("bin/cuemu", "libexec/cuemu", "libexec/labgrade");
         compiles && *part; part++)
        words_add_all(&command, WORDS("--ro-bind", suite_file(*part), suite_file(*part)));
    if (folder)
        words_add_all(&command,
                      WORDS(compiles ? "--bind" : "--ro-bind", folder, folder, "--chdir", folder));
    words_split(&command, "--remount-ro /dev --remount-ro /");
    if (!compiles) words_split(&command, textf("--seccomp %d", FILTER_DESCRIPTOR));
    words_add(&command, "--");
    free(shown.words);
    return command;
}

process *sandbox_start(const sandbox *box, sandbox_purpose purpose, const gpu_card *card,
                       process_plan plan) {
    if (box->uses_bubblewrap) {
        word_list command = bubblewrap(box, purpose, card, plan.folder);
        words_add_all(&command, plan.command.words);
        free(plan.command.words);
        plan.command = command;
    }
    pass_on(&plan.environment, "PATH LD_LIBRARY_PATH");
    confinement how = {box, purpose};
    plan.prepare = confine;
    plan.context = &how;
    return process_start(plan);
}

const char *sandbox_obstacle(void) {
    if (!find_program("bwrap")) return "bubblewrap is not installed (make setup installs it)";
    process_plan plan = {.limits = {10, 0x1p30, 1024}};
    words_add(&plan.command, "true");
    process *trial = sandbox_start(&(sandbox){.uses_bubblewrap = true}, FOR_EMULATOR, NULL, plan);
    process_finish(trial);
    const char *said = process_output(trial);
    return trial->status == 0
               ? NULL
               : textf("bubblewrap cannot start here (%.*s)", (int)strcspn(said, "\n"), said);
}
