#include "entries.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../scratch.h"

enum { MOST_ENTRIES = 100000, MOST_NESTED = 1000, MOST_EXPANSION = 100 };
enum { MOST_FILE_BYTES = 128 << 20, ALWAYS_ALLOWED_BYTES = 8 << 20, SPARE_BYTES = 256 << 20 };

static bool has_any_extension(const char *name, const char *const *extensions) {
    while (*extensions && !has_extension(name, *extensions)) extensions++;
    return *extensions != NULL;
}

static bool is_archive(const char *name) {
    return has_any_extension(name,
                             WORDS(".zip", ".tar", ".tgz", ".gz", ".xz", ".bz2", ".7z", ".rar"));
}

static bool could_be_graded(const char *name) {
    return has_any_extension(name, WORDS(".cu", ".cpp", ".npy", ".mtx", ".txt", ".csv", ".tsv",
                                         ".dat", ".out", ".rle", ".cells", ".lif", ".life"));
}

/* What desktops add, and what a handout brings or builds. */
static bool is_clutter(const char *name) {
    const char *path = textf("/%s/", name);
    for (const char *dot = path; (dot = strstr(dot, "/.")); dot++)
        if (dot[2] != '/' && strncmp(dot, "/../", 4) != 0) return true;
    for (const char *const *part = WORDS("/__MACOSX/", "/Thumbs.db/", "/kit.tar.gz/"); *part;
         part++)
        if (strstr(path, *part)) return true;
    return false;
}

static void add_entry(entry_list *list, entry file) {
    if (list->count == MOST_ENTRIES)
        die(EXIT_BAD_INPUT, "there are over %d files to grade.", MOST_ENTRIES);
    list->entries = with_room_for_one(list->entries, list->count, sizeof file);
    list->entries[list->count++] = file;
}

static const char *objection_to(struct archive_entry *header, const char *name) {
    if (*name == '/' || (name[0] && name[1] == ':' && name[2] == '/'))
        return "its path is absolute";
    if (strstr(textf("/%s/", name), "/../")) return "its path holds ..";
    if (archive_entry_filetype(header) == AE_IFLNK || archive_entry_hardlink(header))
        return "it is a link";
    if (archive_entry_filetype(header) != AE_IFREG) return "it is not a plain file";
    return archive_entry_is_encrypted(header) ? "it is encrypted" : NULL;
}

typedef struct {
    struct archive *archive;
    double room; /* how many more bytes it may expand to */
    bool is_nested;
} unpacking;

/* An entry's stated size may be false, so the bytes are counted as they come. */
static const char *extract(unpacking *from, const char *path) {
    FILE *out = fopen(path, "wb");
    if (!out) die(EXIT_CANNOT, "cannot write %s: %s.", path, strerror(errno));
    const char *refusal = NULL;
    double written = 0, start = (double)archive_filter_bytes(from->archive, -1);
    char piece[1 << 16];
    for (la_ssize_t got;
         !refusal && (got = archive_read_data(from->archive, piece, sizeof piece));) {
        double packed = (double)archive_filter_bytes(from->archive, -1) - start;
        written += (double)got;
        if (got < 0) refusal = "it is damaged";
        else if (written > MOST_FILE_BYTES) refusal = "it is over 128 MiB";
        else if (written > from->room || written > ALWAYS_ALLOWED_BYTES + MOST_EXPANSION * packed)
            refusal = "it expands to over 100 times its size";
        else fwrite(piece, 1, (size_t)got, out);
    }
    bool is_lost = ferror(out);
    if (fclose(out) != 0 || is_lost)
        die(EXIT_CANNOT, "cannot write %s: %s.", path, strerror(errno));
    if (refusal) unlink(path);
    else from->room -= written;
    return refusal;
}

static const char *unpack(const char *path, const char *prefix, entry_list *list);

static void add_file(entry_list *list, entry file, bool may_open) {
    if (file.path && is_archive(file.name)) {
        file.refusal = may_open ? unpack(file.path, textf("%s/", file.name), list) : NULL;
        file.path = NULL;
        if (may_open && !file.refusal) return;
    }
    add_entry(list, file);
}

/* False if the archive should be read no further. */
static bool take_entry(unpacking *from, struct archive_entry *header, const char *prefix,
                       entry_list *list) {
    static size_t extracted;
    const char *stored = archive_entry_pathname(header);
    char *name = textf("%.1000s", stored ? printable(stored) : "(a name in an unknown encoding)");
    for (char *c = name; *c; c++) *c = (char)(*c == '\\' ? '/' : *c == '\n' ? ' ' : *c);
    entry file = {textf("%s%s", prefix, name), NULL, objection_to(header, name),
                  archive_entry_mtime(header), false};
    bool is_skipped =
        archive_entry_filetype(header) == AE_IFDIR || (!file.refusal && is_clutter(name));
    bool is_wanted = !is_skipped && !file.refusal &&
                     (could_be_graded(name) || (is_archive(name) && !from->is_nested));
    if (is_wanted) {
        file.path = textf("%s/%zu%s", list->scratch, extracted++, strrchr(name, '.'));
        if ((file.refusal = extract(from, file.path))) file.path = NULL;
    }
    if (!is_skipped) add_file(list, file, !from->is_nested);
    /* To pass over an entry of a compressed tar file is to expand it. */
    return archive_filter_count(from->archive) == 1 ||
           archive_entry_size(header) <= MOST_FILE_BYTES;
}

/* Returns why the archive could not be read to its end, or NULL. */
static const char *unpack(const char *path, const char *prefix, entry_list *list) {
    struct stat about;
    if (stat(path, &about) != 0) return strerror(errno);
    bool is_nested = *prefix != '\0';
    unpacking from = {archive_read_new(),
                      (is_nested ? ALWAYS_ALLOWED_BYTES : SPARE_BYTES) +
                          MOST_EXPANSION * (double)about.st_size,
                      is_nested};
    if (!from.archive) die(EXIT_CANNOT, "out of memory.");
    /* Only by its closing directory can a zip be known to be whole. */
    archive_read_support_format_zip_seekable(from.archive);
    archive_read_support_format_tar(from.archive);
    archive_read_support_format_7zip(from.archive);
    archive_read_support_format_rar(from.archive);
    archive_read_support_format_rar5(from.archive);
    archive_read_support_filter_gzip(from.archive);
    archive_read_support_filter_bzip2(from.archive);
    archive_read_support_filter_xz(from.archive);
    const char *refusal = NULL;
    int status = archive_read_open_filename(from.archive, path, 1 << 16);
    struct archive_entry *header;
    for (int seen = 0; !refusal && status >= ARCHIVE_WARN; seen++) {
        stop_if_interrupted();
        if ((status = archive_read_next_header(from.archive, &header)) == ARCHIVE_EOF) break;
        if (seen == (is_nested ? MOST_NESTED : MOST_ENTRIES))
            refusal = textf("it has over %d entries", seen);
        else if (status >= ARCHIVE_WARN && !take_entry(&from, header, prefix, list))
            refusal = "it holds a file of over 128 MiB";
    }
    if (status < ARCHIVE_WARN) refusal = "it is not an archive, or is damaged or cut short";
    archive_read_free(from.archive);
    return refusal;
}

static bool is_apart(const entry_list *list, const char *path) {
    for (size_t i = 0; i < list->apart->count; i++)
        if (strcmp(list->apart->words[i], path) == 0) return true;
    return false;
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void walk(const char *root, entry_list *list) {
    FTS *tree = fts_open((char *[]){textf("%s", root), NULL}, FTS_PHYSICAL | FTS_NOCHDIR, by_name);
    if (!tree) die(EXIT_CANNOT, "cannot read %s: %s.", printable(root), strerror(errno));
    for (FTSENT *node; (node = fts_read(tree));) {
        if (node->fts_level == 0 && node->fts_info == FTS_DNR)
            die(EXIT_BAD_INPUT, "cannot read %s.", printable(root));
        if (node->fts_level == 0 || node->fts_info == FTS_DP) continue;
        entry file = {.name = printable(node->fts_path + strlen(root) + 1)};
        bool is_skipped = is_clutter(file.name) || is_apart(list, node->fts_path);
        if (is_skipped) fts_set(tree, node, FTS_SKIP);
        if (is_skipped || node->fts_info == FTS_D) continue;
        if (node->fts_info == FTS_SL || node->fts_info == FTS_SLNONE) file.refusal = "it is a link";
        else if (node->fts_info != FTS_F || access(node->fts_path, R_OK) != 0)
            file.refusal = "it is not a plain file that can be read";
        else if (node->fts_statp->st_size > MOST_FILE_BYTES) file.refusal = "it is over 128 MiB";
        else if (could_be_graded(file.name) || is_archive(file.name))
            file.path = textf("%s", node->fts_path);
        if (file.path) file.time = node->fts_statp->st_mtime;
        add_file(list, file, true);
    }
    fts_close(tree);
}

void list_entries(const char *path, entry_list *list) {
    const char *full = full_path(path, EXIT_BAD_INPUT), *refusal = NULL;
    struct stat about;
    if (stat(full, &about) == 0 && S_ISDIR(about.st_mode)) walk(full, list);
    else if (could_be_graded(path))
        add_entry(list, (entry){printable(base_name(path)), full, NULL, about.st_mtime, false});
    else refusal = unpack(full, "", list);
    if (refusal) die(EXIT_BAD_INPUT, "%s: %s.", printable(path), refusal);
}
