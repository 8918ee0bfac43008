/* Writes an array in the format that its name asks for. */

#include "formats.h"
#include "number.h"
#include "progress.h"
#include "text.h"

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
    /* The first line must not read back as a size, or as pandas' header 0, 1 ... */
    double first = array_get(array, 0);
    bool like_size = array->cols == 1 && first == (double)array->rows - 1;
    bool like_header =
        first == 0 && array->rows > 1 &&
        (array->cols == 1 || (array_get(array, 1) == 1 && !array_is_whole(array->type)));
    if (like_size || like_header)
        fprintf(out, "%.1f%c", first, array->cols == 1 ? '\n' : separator);
    for (size_t i = like_size || like_header; i < array_count(array) && !ferror(out); i++)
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
