/* A file that fails --verify is often right for a variant that its author forgot to name. */
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "files.h"
#include "host.h"
#include "text.h"

enum { SEARCH_MS = 10000 };

/* The lab runs again in silence, with the same flags but those that write a file. */
static bool fits_variant(const lab_session *lab, int variant) {
    char **words = host_alloc((size_t)lab->flags.count + 4, sizeof *words), **next = words;
    *next++ = text_format("%s", lab->info->name);
    for (int i = 0; i < lab->flags.count; i++) {
        const char *name = lab->flags.given[i].name, *value = lab->flags.given[i].value;
        if (!strstr(" variant report save-input brief ", format_short(" %s ", name).text))
            *next++ = text_format("--%s%s%s", name, *value ? "=" : "", value);
    }
    *next++ = text_format("--variant=%d", variant);
    *next = text_format("--json");
    posix_spawn_file_actions_t silence;
    pid_t child;
    int status = -1;
    if (posix_spawn_file_actions_init(&silence) == 0) {
        if (posix_spawn_file_actions_addopen(&silence, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) ==
                0 &&
            posix_spawn_file_actions_adddup2(&silence, STDOUT_FILENO, STDERR_FILENO) == 0 &&
            posix_spawn(&child, "/proc/self/exe", &silence, NULL, words, environ) == 0)
            waitpid(child, &status, 0);
        posix_spawn_file_actions_destroy(&silence);
    }
    for (next = words; *next; next++) free(*next);
    free(words);
    return status == 0;
}

static bool has_wrong_shape(const lab_record *record) {
    for (const fact *f = record->result.first; f; f = f->next)
        if (f->key && strcmp(f->key, "wrong_shape") == 0) return f->whole;
    return false;
}

void name_the_variant_that_fits(const lab_session *lab) {
    struct stat about;
    if (!lab->verifying || lab->json || lab->status != EXIT_WRONG ||
        lab->first_variant != lab->last_variant || stat(lab->verify_path, &about) != 0 ||
        !S_ISREG(about.st_mode))
        return;
    double start = host_clock_ms();
    for (int variant = !lab->info->has_variant_zero;
         variant <= lab->info->variants && host_clock_ms() - start < SEARCH_MS; variant++) {
        if (variant == lab->first_variant || !fits_variant(lab, variant)) continue;
        notice("the file is right for variant %d. If that is yours, give --variant %d.", variant,
               variant);
        return;
    }
    if (!flag_text(&lab->flags, "seed") && !flag_text(&lab->flags, "input") &&
        !has_wrong_shape(lab->records))
        notice("there is no --seed, so this is seed 1. If your inputs came from another, give that "
               "one.");
}
