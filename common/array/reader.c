#include "reader.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "text.h"

enum { CONTROL_Z = 0x1A, ESCAPE = 0x1B };

bool reader_fail(reader *r, const char *format, ...) {
    if (r->error->status) return false; /* the first cause is the real one */
    va_list arguments;
    va_start(arguments, format);
    char *cause = text_vformat(format, arguments);
    va_end(arguments);
    fail(r->error, EXIT_BAD_INPUT, "%s%s%.0ld: %s.", r->path, r->line ? ":" : "", r->line, cause);
    free(cause);
    return false;
}

void reader_notice(const reader *r, long line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    if (!r->shape.is_quiet) notice("%s%s%.0ld: %s.", r->path, line ? ":" : "", line, text);
    free(text);
}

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

size_t reader_peek(reader *r, size_t wanted) {
    size_t have = r->raw_end - r->raw_begin;
    if (have >= wanted || feof(r->file) || ferror(r->file)) return have;
    memmove(r->raw, r->raw + r->raw_begin, have);
    r->raw_begin = 0;
    r->raw_end = have + fread(r->raw + have, 1, RAW_BYTES - have, r->file);
    if (ferror(r->file))
        fail(r->error, EXIT_BAD_INPUT, "cannot read %s: %s.", r->path, strerror(errno));
    return r->raw_end;
}

bool reader_comes_next(reader *r, const char *text) {
    size_t length = strlen(text);
    return reader_peek(r, length) >= length && memcmp(r->raw + r->raw_begin, text, length) == 0;
}

static bool take(reader *r, const char *text) {
    bool is_there = reader_comes_next(r, text);
    if (is_there) r->raw_begin += strlen(text);
    return is_there;
}

/* #DIV/0! from a spreadsheet and 1.#INF from Windows are failed cells, and must not vanish. */
static bool starts_comment(reader *r, char previous) {
    static const char *const cells[] = {"DIV/0", "N/A", "VALUE!", "REF!", "NAME?", "NUM!", "NULL!"};
    for (size_t i = 0; i < sizeof cells / sizeof *cells; i++)
        if (reader_comes_next(r, cells[i])) return false;
    return previous != '.' || !(reader_comes_next(r, "IN") || reader_comes_next(r, "QNAN"));
}

/* The next byte, with what a word processor makes of a minus or a space turned back. */
static int take_plain(reader *r, char previous) {
    if (r->raw[r->raw_begin] < 0x80) return r->raw[r->raw_begin++];
    if (take(r, "\uFEFF")) return CONTROL_Z;
    if (take(r, "\u2212") || take(r, "\u2013")) return '-';
    /* The first is a no-break space in Windows' older encodings, unless it ends a UTF-8 letter. */
    if (!((unsigned char)previous < 0x80 && take(r, "\xA0")) && !take(r, "\u00A0") &&
        !take(r, "\u2009") && !take(r, "\u202F"))
        return r->raw[r->raw_begin++];
    /* Between digits these spaces group thousands, so they must not split the number in two. */
    bool groups =
        isdigit((unsigned char)previous) && reader_peek(r, 1) && isdigit(r->raw[r->raw_begin]);
    return groups ? '\'' : ' ';
}

/* A comma is the last resort, as it may be a decimal one. */
static bool can_cut_after(int c, size_t used) {
    return used >= PIECE_BYTES &&
           (c == ' ' || c == '\t' || c == ';' || (c == ',' && used >= PIECE_BYTES + 4096));
}

/* Most bytes are digits and separators that need no care, and are copied in runs. */
static size_t take_plain_run(reader *r, size_t used) {
    const unsigned char *from = r->raw + r->raw_begin;
    size_t have = r->raw_end - r->raw_begin, room = used < PIECE_BYTES ? PIECE_BYTES - 1 - used : 0,
           count = 0;
    while (count < have && count < room &&
           (from[count] == ' ' || (from[count] > '#' && from[count] < 0x80)))
        count++;
    memcpy(r->piece + used, from, count);
    r->raw_begin += count;
    return count;
}

bool reader_next_piece(reader *r) {
    if (reader_peek(r, 1) == 0 && r->ends_line) return false;
    r->starts_line = r->ends_line;
    r->line += r->starts_line;
    r->ends_line = true;
    bool in_comment = false, in_quotes = false;
    size_t used = 0;
    while (reader_peek(r, 1)) {
        char previous = (char)(used ? r->piece[used - 1] : ' ');
        int c = take_plain(r, previous);
        /* Text mode on Windows turns an existing CR LF into CR CR LF. */
        if (c == '\r' && !take(r, "\r\n")) take(r, "\n");
        if (c == '\r' || c == '\n') break;
        if (c < '\a' || (c > '\r' && c < ' ' && c != CONTROL_Z && c != ESCAPE))
            return reader_fail(r, "this is binary data, not text, .npy or Matrix Market. Raw "
                                  "values are read only as a result of exactly the expected size");
        in_comment = in_comment || (c == '#' && !in_quotes && starts_comment(r, previous));
        if (in_comment || c == CONTROL_Z) continue;
        if (used + 2 > sizeof r->piece) return reader_fail(r, "a cell is over 64 KiB long");
        in_quotes ^= c == '"';
        r->piece[used++] = (char)(c == '\f' || c == '\v' ? ' ' : c);
        if (!in_quotes && can_cut_after(c, used)) {
            r->ends_line = false;
            break;
        }
        used += take_plain_run(r, used);
    }
    r->piece[used] = '\0';
    return !r->error->status;
}
