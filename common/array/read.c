/* Picks the format of a file to read. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "host.h"
#include "progress.h"
#include "reader.h"
#include "text.h"

/* calloc leaves pages untouched, so a sparse file costs nothing until its shape is accepted. */
bool reader_allocate(reader *r, double rows, double cols) {
    if (rows == 0 || cols == 0) return reader_fail(r, "the array is empty");
    size_t item = array_item_size(r->array->type);
    char *what = text_format("%s: a %.0fx%.0f array", r->path, rows, cols);
    bool fits = host_has_room(rows * cols * (double)item, what, r->error);
    free(what);
    if (!fits) return false;
    r->array->rows = (size_t)rows;
    r->array->cols = (size_t)cols;
    r->array->data = host_alloc(array_count(r->array), item);
    return true;
}

static bool starts_with(reader *r, const char *magic) {
    size_t length = strlen(magic);
    return reader_peek(r, length) >= length && memcmp(r->raw + r->raw_begin, magic, length) == 0;
}

static bool read_contents(reader *r) {
    if (starts_with(r, "\x93NUMPY")) return npy_read(r);
    if (r->error->status) return false;
    if (has_extension(r->path, ".npy"))
        return reader_fail(r, "this is not a NumPy file: it does not start with \\x93NUMPY");
    if (starts_with(r, "PK\3\4") || starts_with(r, "\x1F\x8B") || starts_with(r, "\xD0\xCF\x11"))
        return reader_fail(r, "this is a workbook or an archive. Unpack it, or save it as CSV");
    if (!reader_detect_encoding(r)) return false;
    while (reader_next_piece(r)) {
        const char *text = r->piece + strspn(r->piece, " \t");
        if (!*text) continue;
        size_t marks = strspn(text, "% \t");
        if (marks && strncasecmp(text + marks, "MatrixMarket", 12) == 0) return mtx_read(r);
        if (*text == '%') continue;
        if (has_extension(r->path, ".mtx"))
            return reader_fail(r, "expected a banner such as "
                                  "'%%%%MatrixMarket matrix array real general'");
        return text_read(r);
    }
    r->line = 0;
    return !r->error->status && reader_fail(r, "the file is empty");
}

bool array_read(const char *path, array_request request, lab_array *array, lab_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file) return fail(error, EXIT_BAD_INPUT, "cannot read %s: %s.", path, strerror(errno));
    bool ok = array_read_from(file, path, request, array, error);
    fclose(file);
    return ok;
}

bool array_read_from(FILE *file, const char *path, array_request request, lab_array *array,
                     lab_error *error) {
    *array = (lab_array){.type = request.type};
    error->status = 0;
    reader *r = host_alloc(1, sizeof *r);
    struct stat about;
    bool regular = fstat(fileno(file), &about) == 0 && S_ISREG(about.st_mode);
    r->file_bytes = regular ? (double)about.st_size : INFINITY;
    r->path = path;
    r->file = file;
    r->request = request;
    r->array = array;
    r->error = error;
    r->ends_line = true;

    locale_t previous = enter_c_locale();
    progress_begin("reading");
    bool ok = read_contents(r);
    progress_end();
    leave_c_locale(previous);
    free(r);
    if (!ok) {
        free(array->data);
        array->data = NULL;
    }
    return ok;
}
