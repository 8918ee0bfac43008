/* Picks the format of a file to read. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "encoding.h"
#include "formats.h"
#include "host.h"
#include "number.h"
#include "progress.h"
#include "text.h"

static bool is_pgm(reader *r) {
    return (reader_comes_next(r, "P2") || reader_comes_next(r, "P5")) && reader_peek(r, 3) > 2 &&
           strchr(" \r\n", r->raw[r->raw_begin + 2]);
}

static bool read_contents(reader *r) {
    if (reader_comes_next(r, "\x93NUMPY")) return npy_read(r);
    if (r->error->status) return false;
    if (has_extension(r->path, ".npy"))
        return reader_fail(r, "this is not a NumPy file: it does not start with \\x93NUMPY");
    if (reader_comes_next(r, "PK\3\4") || reader_comes_next(r, "\x1F\x8B") ||
        reader_comes_next(r, "\xD0\xCF\x11"))
        return reader_fail(r, "this is a workbook or an archive. Unpack it, or save it as CSV");
    if (is_pgm(r)) return pgm_read(r);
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

static bool read_stream(FILE *file, const char *path, array_request request, array_shape shape,
                        lab_array *array, lab_error *error) {
    *array = (lab_array){.type = request.type};
    error->status = 0;
    reader *r = host_alloc(1, sizeof *r);
    struct stat about;
    bool regular = fstat(fileno(file), &about) == 0 && S_ISREG(about.st_mode);
    r->file_bytes = regular ? (double)about.st_size : INFINITY;
    r->path = path;
    r->shape = shape;
    r->request = request;
    r->array = array;
    r->error = error;
    r->ends_line = true;

    locale_t previous = enter_c_locale();
    progress_begin("reading");
    bool raw = is_raw(r, file);
    r->file = raw ? file : utf8_stream(file);
    bool ok = raw ? raw_read(r) : read_contents(r);
    if (!raw) fclose(r->file);
    progress_end();
    leave_c_locale(previous);
    free(r);
    if (!ok) {
        free(array->data);
        array->data = NULL;
    }
    return ok;
}

bool array_read_from(FILE *file, const char *path, array_request request, lab_array *array,
                     lab_error *error) {
    return read_stream(file, path, request, (array_shape){0}, array, error);
}

bool array_read_shaped(FILE *file, const char *path, array_request request, array_shape shape,
                       lab_array *array, lab_error *error) {
    if (file) return read_stream(file, path, request, shape, array, error);
    file = fopen(path, "rb");
    if (!file) return fail(error, EXIT_BAD_INPUT, "cannot read %s: %s.", path, strerror(errno));
    bool ok = read_stream(file, path, request, shape, array, error);
    fclose(file);
    return ok;
}

bool array_read(const char *path, array_request request, lab_array *array, lab_error *error) {
    return array_read_shaped(NULL, path, request, (array_shape){0}, array, error);
}
