#include "files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "source_text.h"
#include "whole_file.h"

enum { LONGEST_NAME = 200 };

static int levels_up(const char *name) {
    int levels = 0;
    for (; strncmp(name, "../", 3) == 0; name += 3) levels++;
    return levels;
}

/* The first file lies `depth` folders down, so that "../" stays inside. NULL for a name that could
 * lead elsewhere. */
static const char *path_for(const char *name, int depth) {
    const char *path = "", *rest = name + 3 * (size_t)levels_up(name);
    for (int level = levels_up(name); level < depth; level++) path = textf("%s_/", path);
    bool is_odd = *rest == '/' || strstr(textf("/%s/", rest), "/../");
    return is_odd || strlen(path) + strlen(rest) > LONGEST_NAME ? NULL : textf("%s%s", path, rest);
}

/* nvcc hands its words to a shell. */
static bool is_plain(const char *path) {
    return *path != '-' && !path[strspn(path, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                              "0123456789_.-/")];
}

static bool can_be_compiled_as(const char *path, const char *text) {
    const char *ending = strrchr(path, '.');
    if (!ending || !is_plain(path)) return false;
    if (strcmp(ending, ".c") == 0) return !has_identifier(text, "__global__");
    return strcmp(ending, ".cu") == 0 || strcmp(ending, ".cpp") == 0;
}

/* False if a file of the student's is in the way. */
static bool put_file(const char *folder, const char *path, const char *text) {
    char *full = textf("%s/%s", folder, path);
    struct stat about;
    for (char *slash = full + strlen(folder); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (stat(full, &about) == 0 && !S_ISDIR(about.st_mode)) return false;
        if (!exists(full) && (mkdir(full, 0755) != 0 || chmod(full, 0755) != 0))
            die(EXIT_CANNOT, "cannot make %s: %s.", printable(full), strerror(errno));
    }
    if (exists(full)) return false;
    write_whole(full, text, strlen(text));
    (void)chmod(full, 0644);
    return true;
}

static void place_file(placed_files *placed, const handed_file *file, int depth) {
    const char *text = read_source(file->path), *path = path_for(file->name, depth);
    if (!text) return;
    bool is_there = path && put_file(placed->folder, path, text),
         is_compiled = is_source(file->name);
    if (is_compiled && !(is_there && can_be_compiled_as(path, text))) {
        bool is_c = has_extension(file->name, ".c") && !has_identifier(text, "__global__");
        int number = 0;
        do path = path_for(textf("solution%.0d.%s", number++, is_c ? "c" : "cu"), depth);
        while (!(is_there = put_file(placed->folder, path, text)));
    }
    if (!is_there) return;
    placed->files[placed->count++] = (placed_file){file->name, path, text, is_compiled};
    placed->hash ^= hash_text(HASH_START, text);
    const char *folder = textf("%.*s.", (int)(base_name(path) - path), path);
    if (!is_compiled && is_plain(folder)) words_add(&placed->include_flags, textf("-I%s", folder));
}

static void follow_includes(placed_files *placed, const char *text) {
    for (const char *const *name = quoted_includes(text); *name; name++) {
        bool is_found = false;
        for (size_t i = 0; i < placed->count; i++) {
            if (strcmp(base_name(placed->files[i].name), base_name(*name)) != 0) continue;
            is_found = true;
            if (i > 0) placed->files[i].is_compiled = false;
        }
        placed->uses_basics |= !is_found && strcmp(*name, "basics.h") == 0;
    }
}

placed_files place_files(const check_setup *setup, handed_files handed) {
    static int folders;
    placed_files placed = {.folder = textf("%s/%d", setup->scratch, folders++)};
    sandbox_make_folder(&setup->box, placed.folder);
    if (handed.count > MOST_HANDED_FILES) handed.count = MOST_HANDED_FILES;
    int depth = 0;
    for (size_t i = 0; i < handed.count; i++)
        if (levels_up(handed.files[i].name) > depth && levels_up(handed.files[i].name) < 16)
            depth = levels_up(handed.files[i].name);
    for (size_t i = 0; i < handed.count; i++) place_file(&placed, &handed.files[i], depth);
    for (size_t i = 0; i < placed.count; i++) follow_includes(&placed, placed.files[i].text);
    arena_keep(placed.include_flags.words);
    return placed;
}

const char *student_s_name(const placed_files *placed, const char *path) {
    const char *namesake = NULL;
    for (const placed_file *file = placed->files; file < placed->files + placed->count; file++) {
        if (strcmp(file->path, path) == 0) return file->name;
        if (!namesake && strcmp(base_name(file->path), base_name(path)) == 0) namesake = file->name;
    }
    return namesake;
}
