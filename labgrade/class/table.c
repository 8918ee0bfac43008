#include "table.h"

#include <csv.h>
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "text_file.h"

/* Whichever the most lines hold, outside quotes. A comma loses a tie, as names have commas too. */
static char find_separator(const char *text) {
    static const char separators[] = "\t;,";
    size_t lines[3] = {0}, best = 2;
    unsigned seen = 0;
    char before = '\n';
    for (bool is_quoted = false; *text; text++) {
        is_quoted ^= *text == '"' && (is_quoted || strchr("\n\t;,\"", before));
        if (*text != ' ') before = *text;
        if (*text == '\n' && !is_quoted) seen = 0;
        size_t i = strcspn(separators, (char[]){*text, '\0'});
        if (i < 3 && !is_quoted && !(seen >> i & 1)) lines[i]++, seen |= 1U << i;
    }
    for (size_t i = 2; i-- > 0;)
        if (lines[i] && lines[i] >= lines[best]) best = i;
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

/* In "#,Name" and "#1 Ann Lee", the sign stands for "number". */
static bool is_comment(const char *line, char separator) {
    return *line == '#' && line[1] != separator && !isdigit((unsigned char)line[1]);
}

static int is_space(unsigned char c) { return c == ' '; }

/* libcsv would take the cell to go on, through the next rows. Its strict mode is no help, as that
 * also refuses a mark in the middle of a cell. */
static bool has_text_after_quotes(const char *line, char separator, bool is_quoted) {
    for (bool starts_cell = !is_quoted; *line && *line != '\n'; line++) {
        if (*line == '"' && is_quoted && line[1] == '"') line++;
        else if (*line == '"' && (is_quoted || starts_cell)) {
            is_quoted = !is_quoted;
            char next = line[1 + strspn(line + 1, " ")];
            if (!is_quoted && next && next != '\n' && next != separator) return true;
        }
        starts_cell = !is_quoted && (*line == separator || (starts_cell && *line == ' '));
    }
    return false;
}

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
        if (starts_row && (is_comment(text, read.separator) || text[strspn(text, " ")] == '\n'))
            continue;
        if (starts_row) reading.row.line = reading.line;
        if (has_text_after_quotes(text, read.separator, !starts_row))
            die(EXIT_BAD_INPUT,
                "%s:%ld: a quotation mark opens a cell, and none closes it at its end. Write "
                "\"Tiles\" are right as \"\"\"Tiles\"\" are right\".",
                read.path, reading.row.line);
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

void skip_heading(table *from, size_t count) {
    for (; count > 0; count--, from->rows++, from->count--) {
        int first = 0;
        while (!*cell_at(from->rows, first)) first++;
        notice("%s:%ld: '%s' is skipped as a heading.", from->path, from->rows->line,
               format_excerpt(cell_at(from->rows, first)).text);
    }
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

double number_in(const char *text) {
    char *copy = textf("%s", text), *comma = strchr(copy, ','), *end;
    if (comma) *comma = '.';
    double number = strtod(copy, &end);
    return end > copy && !*end && isfinite(number) && !strpbrk(copy, "xX") ? number : NAN;
}

void put_byte_order_mark(FILE *out) { fputs("\uFEFF", out); }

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
