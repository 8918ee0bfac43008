#include "companions.h"

#include <string.h>
#include <strings.h>

#include "../check/files.h"
#include "../check/source_text.h"

/* The way from the folder of `home` to `path`. */
static const char *name_from(const char *home, const char *path) {
    size_t shared = 0;
    for (size_t i = 0; home[i] && home[i] == path[i]; i++)
        if (home[i] == '/') shared = i + 1;
    const char *name = path + shared;
    for (const char *c = home + shared; *c; c++)
        if (*c == '/') name = textf("../%s", name);
    return name;
}

name_fit fit_of_name(const char *name, const char *wanted) {
    const char *ending = strrchr(wanted, '.'), *own_ending = strrchr(name, '.');
    if (!ending || !own_ending || strcasecmp(ending, own_ending) != 0) return OTHER_NAME;
    size_t length = (size_t)(ending - wanted);
    for (const char *at = name; at + length <= own_ending; at++) {
        if ((at > name && !strchr("_- ", at[-1])) || strncasecmp(at, wanted, length) != 0) continue;
        const char *rest = at + length;
        if (rest == own_ending ||
            (strchr("- (", *rest) && rest + strspn(rest, "- ()0123456789") == own_ending))
            return at == name ? SAME_NAME : PREFIXED_NAME;
    }
    return OTHER_NAME;
}

static const char *const *includes_of(const char *name, const char *path) {
    const char *text = is_companion(name) ? read_source(path) : NULL;
    return quoted_includes(text ? text : "");
}

/* "cuda_utils.h" is no renamed "utils.h" where both are included. */
static bool stands_for(const char *name, const char *wanted, const word_list *included) {
    if (!fit_of_name(name, wanted)) return false;
    for (size_t i = 0; i < included->count && strcmp(name, wanted) != 0; i++) {
        const char *other = base_name(included->words[i]);
        if (strcmp(name, other) == 0 ||
            (strlen(other) > strlen(wanted) && fit_of_name(name, other)))
            return false;
    }
    return true;
}

static bool came_together(const owned_file *a, const owned_file *b) {
    return strcmp(a->file->origin, b->file->origin) == 0;
}

static bool fits_better(const owned_file *graded, const char *wanted, const owned_file *a,
                        const owned_file *b) {
    if (came_together(a, graded) != came_together(b, graded)) return came_together(a, graded);
    name_fit fit = fit_of_name(base_name(a->own_path), base_name(wanted)),
             other_fit = fit_of_name(base_name(b->own_path), base_name(wanted));
    if (fit != other_fit) return fit > other_fit;
    if (a->attachment != b->attachment) return a->attachment > b->attachment;
    if (strcmp(name_from(graded->own_path, b->own_path), wanted) == 0) return false;
    return strcmp(name_from(graded->own_path, a->own_path), wanted) == 0 ||
           strcmp(base_name(b->own_path), base_name(wanted)) != 0;
}

static void add_once(file_list *list, handed_file file) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->files[i].name, file.name) == 0 || list->files[i].path == file.path) return;
    if (list->count < MOST_HANDED_FILES) add_file_to(list, file);
}

static void add_named(file_list *list, const owned_file *graded, owned_files others,
                      const char *wanted, const word_list *included) {
    const owned_file *best = NULL;
    for (size_t i = 0; i < others.count; i++)
        if (stands_for(base_name(others.files[i].own_path), base_name(wanted), included) &&
            (!best || fits_better(graded, wanted, &others.files[i], best)))
            best = &others.files[i];
    if (!best) return;
    /* A platform that takes single files has lost their folders. */
    const char *name = name_from(graded->own_path, best->own_path);
    add_once(list, (handed_file){best->file->path,
                                 strchr(name, '/') ? textf("%.*s%s", (int)(base_name(name) - name),
                                                           name, base_name(wanted))
                                                   : wanted});
}

file_list with_companions(const owned_file *graded, owned_files others) {
    word_list included = {0};
    for (size_t i = 0; i <= others.count; i++) {
        const entry *file = i < others.count ? others.files[i].file : graded->file;
        words_add_all(&included, includes_of(file->name, file->path));
    }
    arena_keep(included.words);
    file_list list = {0};
    add_once(&list, (handed_file){graded->file->path, base_name(graded->own_path)});
    add_named(&list, graded, others, "choices.txt", &included);
    for (size_t read = 0, next = 0; read < list.count; read++) {
        const handed_file file = list.files[read];
        for (const char *const *name = includes_of(file.name, file.path); *name; name++)
            add_named(&list, graded, others, *name, &included);
        for (; read + 1 == list.count && next < others.count; next++)
            if (came_together(&others.files[next], graded) &&
                is_companion(others.files[next].own_path))
                add_once(&list,
                         (handed_file){others.files[next].file->path,
                                       name_from(graded->own_path, others.files[next].own_path)});
    }
    return list;
}
