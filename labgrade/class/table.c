#include "table.h"

#include <csv.h>
#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_TEXT_BYTES = 16 << 20 };

static const char byte_order_mark[] = "\xEF\xBB\xBF";

/* NULL if the bytes are not in that encoding. */
static char *convert(char *bytes, size_t size, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        die(EXIT_BAD_INPUT, "this machine has no encoding '%s'.", format_excerpt(encoding).text);
    size_t room = 4 * size;
    char *text = arena_keep(host_alloc(room + 1, 1)), *to = text;
    bool is_whole = iconv(converter, &bytes, &size, &to, &room) != (size_t)-1;
    iconv_close(converter);
    return is_whole && strlen(text) == (size_t)(to - text) ? text : NULL;
}

/* Cyrillic words are runs of high bytes. In Western text such bytes mostly stand alone. */
static const char *guess_encoding(char *bytes, size_t size) {
    const unsigned char *b = (const unsigned char *)bytes;
    size_t high = 0, in_runs = 0, zeros[2] = {0};
    for (size_t i = 0; i < size; i++) {
        zeros[i % 2] += b[i] == 0;
        high += b[i] >= 0x80;
        in_runs += i > 0 && b[i] >= 0x80 && b[i - 1] >= 0x80;
    }
    if (size >= 2 && b[0] + b[1] == 0xFF + 0xFE) return "UTF-16";
    /* Every separator has a zero byte in UTF-16. A stray one is a fault of some other encoding. */
    if (zeros[0] != zeros[1] && zeros[0] + zeros[1] > 1 + size / 50)
        return zeros[1] > zeros[0] ? "UTF-16LE" : "UTF-16BE";
    if (convert(bytes, size, "UTF-8")) return "UTF-8";
    return 2 * in_runs > high ? "WINDOWS-1251" : "WINDOWS-1252";
}

/* A pipe has no size to ask for, so the bytes are counted as they come. */
static char *read_bounded(const char *path, const char *shown, size_t *size) {
    struct stat about;
    if (stat(path, &about) != 0) die(EXIT_BAD_INPUT, "cannot read %s: %s.", shown, strerror(errno));
    if (S_ISDIR(about.st_mode))
        die(EXIT_BAD_INPUT, "%s is a folder, and not a file of text.", shown);
    char *bytes = host_alloc(MOST_TEXT_BYTES + 1, 1);
    FILE *in = fopen(path, "rb");
    *size = in ? fread(bytes, 1, MOST_TEXT_BYTES + 1, in) : 0;
    if (!in || ferror(in)) die(EXIT_CANNOT, "cannot read %s: %s.", shown, strerror(errno));
    fclose(in);
    if (*size > MOST_TEXT_BYTES)
        die(EXIT_BAD_INPUT, "%s is over %d MiB, the limit for a roster, a worksheet or a rubric.",
            shown, MOST_TEXT_BYTES >> 20);
    return arena_keep(host_resize(bytes, *size + 1, 1));
}

char *read_text_file(const char *path, const char *encoding) {
    const char *shown = printable(path);
    size_t size;
    char *bytes = read_bounded(path, shown, &size);
    if (strncmp(bytes, "PK\3\4", 4) == 0 || strncmp(bytes, "\xD0\xCF\x11\xE0", 4) == 0)
        die(EXIT_BAD_INPUT, "%s is a workbook or an archive. Export it as CSV.", shown);
    if (!encoding) encoding = guess_encoding(bytes, size);
    char *text = convert(bytes, size, encoding);
    if (!text)
        die(EXIT_BAD_INPUT, "%s is not text in %s. Save it as UTF-8, or give --encoding.", shown,
            encoding);
    while (strncmp(text, byte_order_mark, 3) == 0) text += 3;
    char *to = text;
    for (const char *from = text; *from; from++) {
        if (*from == '\r' && from[strspn(from, "\r")] == '\n') continue;
        if (*from != 0x1A) *to++ = (char)(*from == '\r' ? '\n' : *from);
    }
    *to = '\0';
    return text;
}

/* Whichever the first line has most of, outside quotes. */
static char find_separator(const char *text) {
    static const char separators[] = ",;\t";
    int counts[3] = {0}, best = 0;
    bool is_quoted = false;
    for (text += strspn(text, " \n"); *text && (is_quoted || *text != '\n'); text++) {
        is_quoted ^= *text == '"';
        const char *found = strchr(separators, *text);
        if (found && !is_quoted && ++counts[found - separators] > counts[best])
            best = (int)(found - separators);
    }
    return separators[best];
}

typedef struct {
    table *into;
    table_row row;
    long line;
} table_reading;

static void take_cell(void *bytes, size_t size, void *context) {
    table_reading *reading = context;
    words_add(&reading->row.cells, printable(textf("%.*s", (int)size, size ? (char *)bytes : "")));
}

static void take_row(int ending, void *context) {
    (void)ending;
    table_reading *reading = context;
    table *into = reading->into;
    arena_keep(reading->row.cells.words);
    bool is_blank = true;
    for (size_t i = 0; i < reading->row.cells.count; i++)
        is_blank &= !*cell_at(&reading->row, (int)i);
    if (!is_blank) into->rows[into->count++] = reading->row;
    reading->row = (table_row){0};
}

static int is_space(unsigned char c) { return c == ' '; }

table read_table(const char *path, const lab_flags *flags) {
    const char *text = read_text_file(path, flag_text(flags, "encoding"));
    table read = {.path = printable(path), .separator = find_separator(text)};
    table_reading reading = {.into = &read};
    if (strncmp(text, "sep=", 4) == 0 && text[4] && text[5] == '\n')
        read.separator = text[4], text += 6, reading.line++;
    size_t lines = 1;
    for (const char *at = text; (at = strchr(at, '\n')); at++) lines++;
    read.rows = arena_keep(host_alloc(lines, sizeof *read.rows));

    struct csv_parser parser;
    if (csv_init(&parser, CSV_STRICT_FINI) != 0) die(EXIT_CANNOT, "out of memory.");
    csv_set_delim(&parser, (unsigned char)read.separator);
    csv_set_space_func(&parser, is_space);
    for (size_t length; *text; text += length) {
        length = strcspn(text, "\n");
        length += text[length] == '\n';
        reading.line++;
        bool starts_row = reading.row.line == 0; /* else a quoted cell goes on */
        if (starts_row && (*text == '#' || text[strspn(text, " ")] == '\n')) continue;
        if (starts_row) reading.row.line = reading.line;
        if (csv_parse(&parser, text, length, take_cell, take_row, &reading) != length)
            die(EXIT_CANNOT, "out of memory.");
    }
    long open_line = reading.row.line;
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&parser, take_cell, take_row, &reading) != 0)
        die(EXIT_BAD_INPUT, "%s:%ld: a quotation mark is never closed.", read.path, open_line);
    csv_free(&parser);
    if (read.count == 0) die(EXIT_BAD_INPUT, "%s is empty.", read.path);
    return read;
}

const char *cell_at(const table_row *row, int column) {
    if (column == NO_COLUMN || (size_t)column >= row->cells.count) return "";
    char *cell = textf("%s", row->cells.words[column]), *to = cell;
    for (const char *from = cell; *from; from++) {
        bool is_hard_space = strncmp(from, "\xC2\xA0", 2) == 0;
        from += is_hard_space;
        if (!is_hard_space && !strchr(" \t\n", *from)) *to++ = *from;
        else if (to > cell && to[-1] != ' ') *to++ = ' ';
    }
    to[to > cell && to[-1] == ' ' ? -1 : 0] = '\0';
    return cell;
}

void put_byte_order_mark(FILE *out) { fputs(byte_order_mark, out); }

/* Moodle writes a lone - for "never". */
void put_csv_row(FILE *out, const char *const *cells) {
    for (; *cells; cells++) {
        const char *start = *cells + strspn(*cells, " \t\n");
        const char *cell = *start && strchr("=+-@", *start) && strcmp(start, "-") != 0
                               ? textf("'%s", *cells)
                               : *cells;
        if (cell[strcspn(cell, ",;\"\t\n")] || *cell == ' ') csv_fwrite(out, cell, strlen(cell));
        else fputs(cell, out);
        fputs(cells[1] ? "," : "\r\n", out);
    }
}
