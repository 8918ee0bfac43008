/* From a file's bytes to clean lines: encodings, line ends, comments and look-alike characters. */
#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "reader.h"

enum { END = -1, CONTROL_Z = 0x1A, BYTE_ORDER_MARK = 0xFEFF };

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

bool reader_detect_encoding(reader *r) {
    size_t have = reader_peek(r, 4);
    const unsigned char *b = r->raw + r->raw_begin;
    if (have >= 4 && (memcmp(b, "\xFF\xFE\0\0", 4) == 0 || memcmp(b, "\0\0\xFE\xFF", 4) == 0))
        return reader_fail(r, "this is UTF-32 text. Save it as UTF-8");
    if (have < 2) return true;
    if ((b[0] == 0xFF && b[1] == 0xFE) || (b[0] && !b[1])) r->encoding = UTF16_LITTLE;
    if ((b[0] == 0xFE && b[1] == 0xFF) || (!b[0] && b[1])) r->encoding = UTF16_BIG;
    return true;
}

/* The character `skip` bytes ahead, and its size. Bytes of older encodings pass as Latin-1: they
 * can only be in titles and comments. */
static int char_at(reader *r, size_t skip, size_t *size) {
    size_t have = reader_peek(r, skip + 3);
    if (have <= skip) return END;
    have -= skip;
    const unsigned char *b = r->raw + r->raw_begin + skip;
    *size = 1;
    if (r->encoding != UTF8) {
        if (have < 2) return 0;
        *size = 2;
        return r->encoding == UTF16_BIG ? b[0] << 8 | b[1] : b[1] << 8 | b[0];
    }
    if (b[0] < 0xC2 || have < 2 || (b[1] & 0xC0) != 0x80) return b[0];
    if (b[0] < 0xE0) {
        *size = 2;
        return (b[0] & 0x1F) << 6 | (b[1] & 0x3F);
    }
    if (b[0] >= 0xF0 || have < 3 || (b[2] & 0xC0) != 0x80) return b[0];
    *size = 3;
    return (b[0] & 0x0F) << 12 | (b[1] & 0x3F) << 6 | (b[2] & 0x3F);
}

static int take_char(reader *r) {
    size_t size = 0;
    int c = char_at(r, 0, &size);
    r->raw_begin += size;
    return c;
}

static bool comes_next(reader *r, const char *text) {
    for (size_t skip = 0, size = 0; *text; text++, skip += size)
        if (char_at(r, skip, &size) != *text) return false;
    return true;
}

/* #DIV/0! from a spreadsheet and 1.#INF from Windows are failed cells, and must not vanish. */
static bool starts_comment(reader *r, char previous) {
    static const char *const cells[] = {"DIV/0", "N/A", "VALUE!", "REF!", "NAME?", "NUM!", "NULL!"};
    for (size_t i = 0; i < sizeof cells / sizeof *cells; i++)
        if (comes_next(r, cells[i])) return false;
    return previous != '.' || !(comes_next(r, "IN") || comes_next(r, "QNAN"));
}

static int plain_equivalent(reader *r, int c, char previous) {
    if (c == 0x2212 || c == 0x2013) return '-';
    if (c == '\f' || c == '\v') return ' ';
    if (c != 0xA0 && c != 0x2009 && c != 0x202F) return c;
    size_t size;
    int next = char_at(r, 0, &size);
    /* Between digits these spaces group thousands, so they must not split the number in two. */
    return isdigit((unsigned char)previous) && next >= '0' && next <= '9' ? c : ' ';
}

static size_t put_utf8(char *to, int c) {
    size_t length = c < 0x80 ? 1 : c < 0x800 ? 2 : 3;
    for (size_t i = length - 1; i > 0; i--, c >>= 6) to[i] = (char)(0x80 | (c & 0x3F));
    to[0] = (char)(length == 1 ? c : (length == 2 ? 0xC0 : 0xE0) | c);
    return length;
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
    if (r->encoding != UTF8) return 0;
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
    for (int c; (c = take_char(r)) != END && c != '\n';) {
        if (c == '\r') {
            /* Text mode on Windows turns an existing CR LF into CR CR LF. */
            if (comes_next(r, "\r\n")) take_char(r);
            if (comes_next(r, "\n")) take_char(r);
            break;
        }
        if (c == 0) return reader_fail(r, "this is binary data, not text, .npy or Matrix Market");
        char previous = (char)(used ? r->piece[used - 1] : ' ');
        in_comment = in_comment || (c == '#' && !in_quotes && starts_comment(r, previous));
        if (in_comment || c == BYTE_ORDER_MARK || c == CONTROL_Z) continue;
        if (used + 4 > sizeof r->piece) return reader_fail(r, "a cell is over 64 KiB long");
        in_quotes ^= c == '"';
        used += put_utf8(r->piece + used, plain_equivalent(r, c, previous));
        if (!in_quotes && can_cut_after(c, used)) {
            r->ends_line = false;
            break;
        }
        used += take_plain_run(r, used);
    }
    r->piece[used] = '\0';
    return !r->error->status;
}
