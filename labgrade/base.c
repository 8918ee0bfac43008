#include "base.h"

#include <errno.h>
#include <libgen.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "outfile.h"
#include "whole_file.h"

const char *const *parts_of(const char *text, const char *separators) {
    word_list parts = {0};
    while (text && *(text += strspn(text, separators))) {
        int length = (int)strcspn(text, separators);
        words_add(&parts, textf("%.*s", length, text));
        text += length;
    }
    static const char *const none[] = {NULL};
    return parts.count ? arena_keep(parts.words) : none;
}

char *trimmed(const char *text, size_t length) {
    while (length && strchr(" \t\r", *text)) text++, length--;
    while (length && strchr(" \t\r", text[length - 1])) length--;
    return textf("%.*s", (int)length, text);
}

void words_split(word_list *list, const char *text) { words_add_all(list, parts_of(text, " \t")); }

static const char *as_written_by(void (*put)(FILE *, const char *), const char *text) {
    char *written;
    size_t size;
    FILE *out = text_open(&written, &size);
    put(out, text);
    text_close(out);
    return arena_keep(written);
}

const char *shell_word(const char *text) { return as_written_by(put_shell_word, text); }
const char *printable(const char *text) { return as_written_by(put_printable, text); }

void *array_grow(void *items, size_t count, size_t size) {
    bool is_full = (count & (count - 1)) == 0; /* its room is a power of two */
    if (!is_full) return items;
    void *more = arena_keep(host_alloc(count ? 2 * count : 1, size));
    return count ? memcpy(more, items, count * size) : more;
}

int count_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool exists(const char *path) { return access(path, F_OK) == 0; }

void copy_file(const char *from, const char *to) {
    size_t size;
    char *bytes = read_whole(from, &size);
    FILE *out = outfile_open(to);
    fwrite(bytes, 1, size, out);
    outfile_close(out);
    free(bytes);
}

const char *full_path(const char *path, int status) {
    char *full = realpath(path, NULL);
    if (!full) die(status, "cannot read %s: %s.", printable(path), strerror(errno));
    return arena_keep(full);
}

const char *find_program(const char *name) {
    for (const char *const *folder = parts_of(getenv("PATH"), ":"); *folder; folder++) {
        const char *path = textf("%s/%s", *folder, name);
        if (*path == '/' && access(path, X_OK) == 0) return path;
    }
    return NULL;
}

const char *suite_path(const char *relative) {
    static const char *root;
    if (!root) root = dirname(dirname(textf("%s", full_path("/proc/self/exe", EXIT_CANNOT))));
    return textf("%s/%s", root, relative);
}

const char *suite_file(const char *relative) {
    const char *path = suite_path(relative);
    if (!exists(path))
        die(EXIT_CANNOT, "%s is missing. Keep libexec beside bin, or run make.", path);
    return path;
}

uint64_t nine_digits(uint64_t bits) { return 100000000 + bits % 900000000; }

uint64_t fresh_seed(void) {
    uint64_t bits;
    if (getrandom(&bits, sizeof bits, 0) != sizeof bits)
        die(EXIT_CANNOT, "cannot get random bits: %s.", strerror(errno));
    return nine_digits(bits);
}

uint64_t hash_text(uint64_t hash, const char *text) {
    return hash_bytes(hash, text, strlen(text) + 1);
}

uint64_t hash_file(uint64_t hash, const char *path) {
    char piece[1 << 16];
    FILE *in = fopen(path, "rb");
    for (size_t got; in && (got = fread(piece, 1, sizeof piece, in));)
        hash = hash_bytes(hash, piece, got);
    if (!in || ferror(in))
        die(EXIT_CANNOT, "cannot read %s: %s.", printable(path), strerror(errno));
    fclose(in);
    return hash;
}
