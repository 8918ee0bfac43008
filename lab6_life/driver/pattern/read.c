/* Reading a pattern file. */
#include "pattern.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "formats.h"
#include "host.h"

void pattern_free(life_pattern *pattern) {
    free(pattern->array.data);
    free(pattern->cells.runs);
    free(pattern->ground.runs);
    free(pattern->rule);
    free(pattern->params);
}

static bool cannot_read(const char *path, lab_error *error) {
    return fail(error, EXIT_BAD_INPUT, "cannot read %s: %s.", path, strerror(errno));
}

/* It stops early at what is plainly not text, such as /dev/zero. */
static bool read_all(FILE *file, const char *path, char **bytes, size_t *size, lab_error *error) {
    for (size_t more = 1 << 16; !feof(file); more = *size) {
        if (more > 1 << 20 && !host_has_room(4.0 * (double)more, path, error)) return false;
        *bytes = host_resize(*bytes, *size + more, 1);
        size_t got = fread(*bytes + *size, 1, more, file);
        if (ferror(file)) return cannot_read(path, error);
        if (memmem(*bytes + *size, got, "\0\0\0\0", 4))
            return fail(error, EXIT_BAD_INPUT,
                        "%s: this is binary data, not a pattern or an array.", path);
        *size += got;
    }
    return true;
}

/* Without the byte-order mark, and with \n for every line end. UTF-16 is narrowed, since only
 * comments hold more than ASCII. The caller frees it. */
static char *plain_text(const unsigned char *bytes, size_t size) {
    bool little = size >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || (bytes[0] && !bytes[1]));
    bool big = size >= 2 && (memcmp(bytes, "\xFE\xFF", 2) == 0 || (!bytes[0] && bytes[1]));
    size_t step = little || big ? 2 : 1,
           at = size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    char *text = host_alloc(size + 1, 1), *end = text;
    for (int previous = 0; at + step <= size; at += step) {
        int c = step == 1 ? bytes[at] : bytes[at + big] | bytes[at + little] << 8;
        if (c != 0xFEFF && !(c == '\n' && previous == '\r'))
            *end++ = (char)(c == '\r' ? '\n' : c == 0 || c > 0xFF ? 0xFF : c);
        previous = c;
    }
    return text;
}

/* Puts a space after every character of a line, so that each digit is a number. */
static void space_out(const char *text, char **bytes, size_t *size) {
    *bytes = host_resize(*bytes, strlen(text), 2);
    for (*size = 0; *text; text++) {
        (*bytes)[(*size)++] = *text;
        (*bytes)[(*size)++] = ' ';
    }
}

static bool read_text(FILE *file, array_request request, life_pattern *pattern, lab_error *error) {
    char *bytes = NULL;
    size_t size = 0;
    bool ok = read_all(file, pattern->path, &bytes, &size, error);
    if (ok && size == 0) ok = fail(error, EXIT_BAD_INPUT, "%s: the file is empty.", pattern->path);
    if (ok) {
        char *text = plain_text((unsigned char *)bytes, size);
        text_format_kind kind = recognise_text(text, pattern->path);
        if (kind == TEXT_DIGITS) space_out(text, &bytes, &size);
        if (kind != TEXT_ARRAY && kind != TEXT_DIGITS) {
            ok = parse_text(text, kind, pattern, error);
        } else {
            FILE *again = fmemopen(bytes, size, "rb");
            ok = again ? array_read_from(again, pattern->path, request, &pattern->array, error)
                       : cannot_read(pattern->path, error);
            if (again) fclose(again);
        }
        free(text);
    }
    free(bytes);
    return ok;
}

bool pattern_read(const char *path, bool answer, life_pattern *pattern, lab_error *error) {
    *pattern = (life_pattern){.path = path};
    FILE *file = fopen(path, "rb");
    if (!file) return cannot_read(path, error);
    array_request request = {answer ? ARRAY_F32 : ARRAY_U8, WANT_LAYERS, answer};
    bool is_numpy = ungetc(getc(file), file) == 0x93;
    bool ok = is_numpy ? array_read_from(file, path, request, &pattern->array, error)
                       : read_text(file, request, pattern, error);
    fclose(file);
    if (!ok) pattern_free(pattern);
    return ok;
}
