/* Picks the format of a file to read or write. */
#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "host.h"
#include "progress.h"
#include "reader.h"
#include "text.h"

/* strtod and printf follow the locale, which a window toolkit may have changed. */
static locale_t enter_c_locale(void) {
    locale_t c = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!c) die(EXIT_CANNOT, "out of memory.");
    return uselocale(c);
}

static void leave_c_locale(locale_t previous) { freelocale(uselocale(previous)); }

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

/* 9 and 17 digits are enough to read back the same bits. */
static void put_number(FILE *out, const lab_array *array, size_t i, char after) {
    fprintf(out, "%.*g%c", array->type == ARRAY_F32 ? 9 : 17, array_get(array, i), after);
}

static void mtx_write(FILE *out, const lab_array *array) {
    fprintf(out, "%%%%MatrixMarket matrix array %s general\n%zu %zu\n",
            array_is_whole(array->type) ? "integer" : "real", array->rows, array->cols);
    for (size_t col = 0; col < array->cols && !ferror(out); col++)
        for (size_t row = 0; row < array->rows; row++)
            put_number(out, array, row * array->cols + col, '\n');
}

static void text_write(FILE *out, const lab_array *array, char separator) {
    /* A column that starts with the count of the rest would read back as a size line. */
    bool like_size = array->cols == 1 && array_get(array, 0) == (double)array->rows - 1;
    if (like_size) fprintf(out, "%.1f\n", array_get(array, 0));
    for (size_t i = like_size; i < array_count(array) && !ferror(out); i++)
        put_number(out, array, i, (char)((i + 1) % array->cols ? separator : '\n'));
}

bool array_can_write(const char *path) {
    return has_extension(path, ".npy") || has_extension(path, ".mtx") ||
           has_extension(path, ".txt") || has_extension(path, ".csv") ||
           has_extension(path, ".tsv");
}

void array_write(FILE *out, const char *path, const lab_array *array) {
    locale_t previous = enter_c_locale();
    progress_begin("writing");
    if (has_extension(path, ".npy")) npy_write(out, array);
    else if (has_extension(path, ".mtx")) mtx_write(out, array);
    else if (has_extension(path, ".csv")) text_write(out, array, ',');
    else text_write(out, array, has_extension(path, ".tsv") ? '\t' : ' ');
    progress_end();
    leave_c_locale(previous);
}

sketch array_sketch(const lab_array *array) {
    sketch made = {.is_known = true};
    size_t count = array_count(array);
    for (size_t part = 0, i = 0; part < SKETCH_VALUES; part++) {
        for (; i * SKETCH_VALUES < (part + 1) * count; i++) {
            double size = fabs(array_get(array, i));
            made.sums[part] += size < 1e290 ? size : 1e290; /* so that it stays finite */
        }
    }
    return made;
}
