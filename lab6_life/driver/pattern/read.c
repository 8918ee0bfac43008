/* Reading a pattern file. */
#include "pattern.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "encoding.h"
#include "formats.h"
#include "host.h"

enum { DOS_END_OF_FILE = 0x1A };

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
        *size += got;
        if (memmem(*bytes + *size - got, got, "\0\0\0\0", 4)) break;
    }
    return *size > 0 || fail(error, EXIT_BAD_INPUT, "%s: the file is empty.", path);
}

static FILE *open_bytes(char *bytes, size_t size) {
    FILE *file = fmemopen(bytes, size, "rb");
    if (!file) die(EXIT_CANNOT, "out of memory.");
    return file;
}

/* As UTF-8 without a byte-order mark, and with \n for every line end. The caller frees it. */
static char *plain_text(char *bytes, size_t size) {
    char *text;
    FILE *raw = open_bytes(bytes, size), *in = utf8_stream(raw), *out = text_open(&text, &size);
    for (int c, previous = 0; (c = getc_unlocked(in)) != EOF; previous = c)
        if (c != DOS_END_OF_FILE && (c != '\n' || previous != '\r'))
            putc_unlocked(c == '\r' ? '\n' : c ? c : 0xFF, out);
    fclose(in);
    fclose(raw);
    text_close(out);
    size_t marks = 0;
    while (strncmp(text + marks, "\xEF\xBB\xBF", 3) == 0) marks += 3;
    memmove(text, text + marks, size - marks + 1);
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

static bool read_text(FILE *file, array_request request, array_shape shape, life_pattern *pattern,
                      lab_error *error) {
    char *bytes = host_alloc(1, 1);
    size_t size = 0;
    bool ok = read_all(file, pattern->path, &bytes, &size, error);
    if (ok) {
        bool is_binary = memmem(bytes, size, "\0\0\0\0", 4) != NULL;
        char *text = plain_text(bytes, size);
        text_format_kind kind = is_binary ? TEXT_ARRAY : recognise_text(text, pattern->path);
        if (kind == TEXT_DIGITS) space_out(text, &bytes, &size);
        if (kind != TEXT_ARRAY && kind != TEXT_DIGITS) {
            ok = parse_text(text, kind, pattern, error);
        } else {
            /* Raw values are known by the size of the file itself, and a pipe cannot be reread. */
            bool rereads = kind == TEXT_ARRAY && fseek(file, 0, SEEK_SET) == 0;
            FILE *again = rereads ? file : open_bytes(bytes, size);
            ok = array_read_shaped(again, pattern->path, request, shape, &pattern->array, error);
            if (!rereads) fclose(again);
        }
        free(text);
    }
    free(bytes);
    return ok;
}

bool pattern_read(const char *path, bool answer, life_size size, life_pattern *pattern,
                  lab_error *error) {
    *pattern = (life_pattern){.path = path};
    FILE *file = fopen(path, "rb");
    if (!file) return cannot_read(path, error);
    array_request request = {answer ? ARRAY_F32 : ARRAY_U8, WANT_LAYERS, answer};
    array_shape shape = {.rows = (size_t)size.height * (size_t)(size.depth ? size.depth : 1),
                         .cols = (size_t)size.width,
                         .is_whole = true};
    bool is_numpy = ungetc(getc(file), file) == 0x93;
    bool ok = is_numpy ? array_read_shaped(file, path, request, shape, &pattern->array, error)
                       : read_text(file, request, shape, pattern, error);
    fclose(file);
    if (!ok) pattern_free(pattern);
    return ok;
}
