#include "gather.h"

#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *home; /* the first file's folder, with its last slash */
    handed_file files[MOST_HANDED_FILES];
    size_t count;
} gathering;

static bool is_file(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

const char *folder_of_file(const char *path) {
    const char *folder = textf("%.*s.", (int)(base_name(path) - path), path);
    folder = full_path(folder, EXIT_BAD_INPUT);
    return folder[1] ? textf("%s/", folder) : folder;
}

const char *path_from(const char *home, const char *path) {
    const char *folder = folder_of_file(path), *up = "";
    size_t shared = 0;
    for (size_t i = 0; home[i] && home[i] == folder[i]; i++)
        if (home[i] == '/') shared = i + 1;
    for (const char *c = home + shared; *c; c++)
        if (*c == '/') up = textf("%s../", up);
    return printable(textf("%s%s%s", up, folder + shared, base_name(path)));
}

static void add_file(gathering *all, const char *path) {
    handed_file file = {full_path(path, EXIT_BAD_INPUT), path_from(all->home, path)};
    for (size_t i = 0; i < all->count; i++)
        if (strcmp(all->files[i].name, file.name) == 0) return;
    if (all->count == MOST_HANDED_FILES)
        die(EXIT_BAD_INPUT, "a solution may have up to %d files.", MOST_HANDED_FILES);
    all->files[all->count++] = file;
}

static void add_included(gathering *all, handed_file file) {
    const char *text = is_companion(file.name) ? read_source(file.path) : NULL;
    for (const char *const *name = quoted_includes(text ? text : ""); *name; name++) {
        const char *path = textf("%s%s", folder_of_file(file.path), *name);
        if (**name != '/' && is_companion(*name) && is_file(path)) add_file(all, path);
    }
}

handed_files gather_files(const char *const *paths) {
    gathering *all = arena_keep(host_alloc(1, sizeof *all));
    for (const char *const *path = paths; *path; path++) {
        if (!is_file(full_path(*path, EXIT_BAD_INPUT)))
            die(EXIT_BAD_INPUT, "%s is not a file. Name a .cu file or a result.", printable(*path));
        if (path != paths && !is_companion(*path))
            die(EXIT_BAD_INPUT, "%s is no source or header. Check one result at a time.",
                printable(*path));
        if (path == paths) all->home = folder_of_file(*path);
        add_file(all, *path);
    }
    for (size_t i = 0; i < all->count; i++) add_included(all, all->files[i]);
    const char *choices = textf("%schoices.txt", all->home);
    if (is_file(choices)) add_file(all, choices);
    return (handed_files){all->files, all->count};
}
