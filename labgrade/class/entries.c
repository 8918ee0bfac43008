#include "entries.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fts.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../check/check.h"
#include "../scratch.h"
#include "text_file.h"

enum { MOST_ENTRIES = 100000, MOST_NESTED = 1000, MOST_EXPANSION = 100 };
enum { MOST_FILE_BYTES = 128 << 20, ALWAYS_ALLOWED_BYTES = 8 << 20, SPARE_BYTES = 256 << 20 };

static const char too_large[] = "it is over 128 MiB",
                  too_dense[] = "it expands to over 100 times its size",
                  too_deep[] = "it is an archive too deep inside others. Unpack the one around it";

static bool has_any_extension(const char *name, const char *const *extensions) {
    while (*extensions && !has_extension(name, *extensions)) extensions++;
    return *extensions != NULL;
}

bool is_archive(const char *name) {
    return has_any_extension(name,
                             WORDS(".zip", ".tar", ".tgz", ".gz", ".xz", ".bz2", ".7z", ".rar"));
}

bool could_be_result(const char *name) {
    return !is_companion(name) && !is_report(name) &&
           has_any_extension(name,
                             WORDS(".npy", ".mtx", ".txt", ".csv", ".tsv", ".dat", ".out", ".bin",
                                   ".raw", ".pgm", ".rle", ".cells", ".lif", ".life"));
}

bool is_report(const char *name) {
    const char *own = textf("_%s", base_name(name));
    return has_any_extension(name, WORDS(".pdf", ".html", ".htm", ".md", ".docx", ".doc", ".odt",
                                         ".rtf", ".pptx", ".xlsx", ".ods", ".ipynb", ".png", ".jpg",
                                         ".jpeg", ".gif", ".bmp", ".webp", ".svg")) ||
           strcasestr(own, "_report.txt") || strcasestr(own, "_readme.txt");
}

static bool is_wanted(const char *name) {
    return is_companion(name) || could_be_result(name) || is_report(name);
}

const char *fingerprint(const char *name, uint64_t content) {
    return textf("%016" PRIx64, hash_text(content, name));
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
    list->entries = array_grow(list->entries, list->count, sizeof file);
    list->entries[list->count++] = file;
}

static const char *objection_to_entry(struct archive_entry *header, const char *name) {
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
        else if (written > MOST_FILE_BYTES) refusal = too_large;
        else if (written > from->room || written > ALWAYS_ALLOWED_BYTES + MOST_EXPANSION * packed)
            refusal = too_dense;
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
    if (!may_open && !file.refusal && is_archive(file.name)) {
        file.refusal = too_deep;
    } else if (file.path && is_archive(file.name)) {
        file.refusal = unpack(file.path, textf("%s/", file.name), list);
        file.path = NULL;
        if (!file.refusal) return;
    }
    add_entry(list, file);
}

static void take_entry(unpacking *from, struct archive_entry *header, const char *prefix,
                       entry_list *list) {
    static size_t extracted;
    const char *stored = archive_entry_pathname(header);
    char *name = textf("%.1000s", stored ? printable(stored) : "(a name in an unknown encoding)");
    for (char *c = name; *c; c++) *c = (char)(*c == '\\' ? '/' : *c == '\n' ? ' ' : *c);
    entry file = {textf("%s%s", prefix, name), .refusal = objection_to_entry(header, name),
                  .time = archive_entry_mtime(header)};
    bool is_skipped =
        archive_entry_filetype(header) == AE_IFDIR || (!file.refusal && is_clutter(name));
    if (!is_skipped && !file.refusal &&
        (is_wanted(name) || (is_archive(name) && !from->is_nested))) {
        file.path = textf("%s/%zu%s", list->scratch, extracted++, strrchr(name, '.'));
        file.refusal =
            archive_entry_size(header) > MOST_FILE_BYTES ? too_large : extract(from, file.path);
        if (file.refusal) file.path = NULL;
    }
    if (!is_skipped) add_file(list, file, !from->is_nested);
}

/* NULL if it is none. `encoding` is that of its names, or NULL to take them as they are. */
static struct archive *open_archive(const char *path, const char *encoding) {
    struct archive *archive = archive_read_new();
    /* Without TZ, the C library looks at this file again for the time of every entry. */
    if (!archive || setenv("TZ", ":/etc/localtime", 0) != 0) die(EXIT_CANNOT, "out of memory.");
    /* Only by its closing directory can a zip be known to be whole. */
    archive_read_support_format_zip_seekable(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_7zip(archive);
    archive_read_support_format_rar(archive);
    archive_read_support_format_rar5(archive);
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    if (encoding) archive_read_set_format_option(archive, NULL, "hdrcharset", encoding);
    if (archive_read_open_filename(archive, path, 1 << 16) >= ARCHIVE_WARN) return archive;
    archive_read_free(archive);
    return NULL;
}

/* As a .tar.gz is. To pass over one of its entries is to expand it. */
static bool is_compressed_whole(struct archive *archive) {
    return archive_filter_count(archive) > 1;
}

typedef struct {
    int count;
    const char *odd_names; /* some that are not UTF-8, a line each; or NULL */
} survey;

/* Reading the names is far quicker than writing the files. It is left out where it would not be. */
static survey survey_archive(const char *path, int most_entries) {
    enum { ENOUGH_BYTES = 4000 };
    survey found = {0};
    struct archive *archive = open_archive(path, NULL);
    if (!archive) return found;
    struct archive_entry *header;
    for (; found.count <= most_entries && !is_compressed_whole(archive) &&
           archive_read_next_header(archive, &header) >= ARCHIVE_WARN;
         found.count++) {
        const char *name = archive_entry_pathname(header), *known = found.odd_names;
        if (name && mbstowcs(NULL, name, 0) == SIZE_MAX && (!known || strlen(known) < ENOUGH_BYTES))
            found.odd_names = textf("%s%.200s\n", known ? known : "", name);
    }
    archive_read_free(archive);
    return found;
}

/* Windows zips with its console's code page. A name inside a student's own archive decides nothing,
 * so a guess there is not told. */
static const char *encoding_of_names(const char *path, const char *names, bool is_nested,
                                     const entry_list *list) {
    const char *encoding =
        list->encoding ? list->encoding : guess_encoding(names, strlen(names), "CP850");
    const char *text = to_utf8(names, strlen(names), encoding);
    if (text && !list->encoding && !is_nested)
        tell_of_guess(textf("%s, in its files' names", printable(path)), encoding, text);
    return text ? encoding : NULL;
}

/* Returns why the archive could not be read to its end, or NULL. */
static const char *unpack(const char *path, const char *prefix, entry_list *list) {
    static const char unreadable[] = "it is not an archive, or is damaged or cut short";
    struct stat about;
    if (stat(path, &about) != 0) return strerror(errno);
    bool is_nested = *prefix != '\0';
    int most_entries = is_nested ? MOST_NESTED : MOST_ENTRIES;
    const char *too_long = textf("it has over %d entries", most_entries), *refusal = NULL;
    survey found = S_ISREG(about.st_mode) ? survey_archive(path, most_entries) : (survey){0};
    if (found.count > most_entries) return too_long;
    const char *encoding =
        found.odd_names ? encoding_of_names(path, found.odd_names, is_nested, list) : NULL;
    double room =
        (is_nested ? ALWAYS_ALLOWED_BYTES : SPARE_BYTES) + MOST_EXPANSION * (double)about.st_size;
    unpacking from = {open_archive(path, encoding), room, is_nested};
    if (!from.archive) return unreadable;
    for (int seen = 0; !refusal; seen++) {
        stop_if_interrupted();
        struct archive_entry *header;
        int status = archive_read_next_header(from.archive, &header);
        if (status == ARCHIVE_EOF) break;
        if (status < ARCHIVE_WARN || seen == most_entries) {
            refusal = status < ARCHIVE_WARN ? unreadable : too_long;
            break;
        }
        double size = (double)archive_entry_size(header),
               end = (double)archive_read_header_position(from.archive) + size;
        take_entry(&from, header, prefix, list);
        if (!is_compressed_whole(from.archive)) continue;
        if (size > MOST_FILE_BYTES) refusal = "it holds a file of over 128 MiB";
        else if (is_nested && end > room) refusal = too_dense;
    }
    archive_read_free(from.archive);
    return refusal;
}

static bool is_apart(const entry_list *list, const char *path) {
    for (size_t i = 0; i < list->apart->count; i++)
        if (strcmp(list->apart->words[i], path) == 0) return true;
    return false;
}

/* `about` is NULL if nothing is known of it. */
static const char *objection_to_file(const char *path, const struct stat *about) {
    if (!about || !S_ISREG(about->st_mode) || access(path, R_OK) != 0)
        return "it is not a plain file that can be read";
    return about->st_size > MOST_FILE_BYTES ? too_large : NULL;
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
        bool is_link = node->fts_info == FTS_SL || node->fts_info == FTS_SLNONE;
        file.refusal = is_link
                           ? "it is a link"
                           : objection_to_file(node->fts_path,
                                               node->fts_info == FTS_F ? node->fts_statp : NULL);
        if (!file.refusal && (is_wanted(file.name) || is_archive(file.name)))
            file.path = textf("%s", node->fts_path);
        if (file.path) file.time = node->fts_statp->st_mtime;
        add_file(list, file, true);
    }
    fts_close(tree);
}

void list_entries(const char *path, entry_list *list) {
    const char *full = full_path(path, EXIT_BAD_INPUT), *refusal = NULL;
    size_t before = list->count;
    const char *holder = "", *outer = "";
    for (const char *const *part = parts_of(printable(path), "/"); *part; part++)
        outer = holder, holder = *part;
    struct stat about;
    if (stat(full, &about) != 0) {
        refusal = strerror(errno);
    } else if (S_ISDIR(about.st_mode)) {
        walk(full, list);
    } else if (is_wanted(path)) {
        holder = outer;
        const char *objection = objection_to_file(full, &about);
        add_entry(list, (entry){printable(base_name(path)), objection ? NULL : full, objection,
                                .time = about.st_mtime});
    } else {
        refusal = unpack(full, "", list);
    }
    if (refusal) die(EXIT_BAD_INPUT, "%s: %s.", printable(path), refusal);
    for (size_t i = before; i < list->count; i++) {
        entry *file = &list->entries[i];
        stop_if_interrupted();
        file->origin = printable(full);
        file->holder = holder;
        file->content = file->path ? hash_file(0, file->path) : 0;
    }
}
