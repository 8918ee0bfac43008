/* Splits lines of text into cells, as programs, spreadsheets, NumPy and MATLAB write them. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "table.h"

#define BLANK " \t"
#define OPENING "[{"
#define CLOSING "]}"

typedef struct {
    reader *r;
    table table;
    int depth; /* open brackets */
    bool has_row_labels, header_has_comma;
    long guessed_comma_line; /* where "1,5" alone on a line was taken for one number */

    /* Within the current line. */
    bool decimal_comma, skip_line, by_space, by_mark;
    int marks;  /* commas and semicolons since the last cell */
    int indent; /* empty cells at the start of every row; -1 until known */
} parser;

static inline bool among(char c, const char *set) {
    for (; *set; set++)
        if (*set == c) return true;
    return false;
}

/* Titles and headers. */

static bool has_word(const char *text) {
    for (; *text; text++)
        if ((isalpha((unsigned char)text[0]) && isalpha((unsigned char)text[1])) ||
            (unsigned char)*text >= 0xC3)
            return true;
    return false;
}

static bool is_dimensions(const char *word) { /* 3x3 */
    size_t digits = strspn(word, "0123456789");
    double unused;
    return digits && among(word[digits], "xX") && is_whole(word + digits + 1, &unused);
}

/* How spreadsheets and data tools write a value that is missing. */
static bool is_gap(const char *word) {
    return strcasecmp(word, "n/a") == 0 || strcmp(word, "NA") == 0 ||
           strcasecmp(word, "null") == 0 || strcmp(word, "None") == 0;
}

/* A line before the numbers is a title if it has words, and no more numbers than a title might. */
static bool is_title(parser *p, const char *line) {
    size_t numbers = 0, words = 0, mistakes = 0;
    bool counts_from_zero = true, starts_with_word = false;
    short_text word = {{0}};
    char *copy = text_format("%s", line), *rest;
    const char *separators = BLANK ",;\"" OPENING CLOSING;
    for (char *cell = strtok_r(copy, separators, &rest); cell;
         cell = strtok_r(NULL, separators, &rest)) {
        if (is_number(cell)) {
            counts_from_zero &= strcmp(cell, format_short("%zu", numbers++).text) == 0;
        } else if (*cell == '#' || is_gap(cell) ||
                   (isdigit((unsigned char)cell[among(*cell, "+-.")]) && !has_word(cell) &&
                    !is_dimensions(cell))) {
            mistakes++;
        } else {
            starts_with_word |= numbers + words + mistakes == 0;
            if (words++ == 0) word = format_excerpt(cell);
        }
    }
    free(copy);
    bool corner_is_empty = among(line[strncmp(line, "\"\"", 2) == 0 ? 2 : 0], ",;");
    bool numbered_columns = corner_is_empty && numbers && counts_from_zero && !words;
    if (!numbered_columns && (words == 0 || (!starts_with_word && (mistakes || numbers > words))))
        return false;
    p->has_row_labels = corner_is_empty;
    p->header_has_comma = !numbers && strchr(line, ',') && !corner_is_empty;
    p->table.title_line = p->r->line;
    p->table.title = format_excerpt(line);
    p->table.title_has_numbers = numbers > 0;
    if (numbers && words == 1) {
        p->table.suspect_line = p->r->line;
        p->table.suspect_cells = numbers + words;
        p->table.suspect_word = word;
    }
    return true;
}

/* Steps over "A = " and "array(" in front of a bracket. */
static char *after_assignment(char *line) {
    char *bracket = strpbrk(line, OPENING), *before = bracket;
    if (!bracket || isalpha((unsigned char)bracket[1 + strspn(bracket + 1, BLANK)])) return line;
    while (before > line && among(before[-1], BLANK)) before--;
    return before > line && among(before[-1], "=(") ? bracket : line;
}

/* Cells. */

/* Commas are decimal when something else separates this line's cells. */
static bool has_decimal_commas(parser *p, const char *line) {
    bool bracketed = p->depth || strpbrk(line, OPENING), other_separator = false, quoted = false;
    int commas = 0;
    if (!strchr(line, ',') && !strchr(line, ';')) return false;
    for (const char *at = line; *at; at++) {
        quoted ^= *at == '"';
        if (quoted) continue;
        if (*at == ',') {
            if (!isdigit((unsigned char)at[1])) return false;
            commas++;
        }
        if (*at == ';' && !bracketed) other_separator = true;
        if (at > line && among(*at, BLANK) && !among(at[-1], BLANK ";" OPENING CLOSING)) {
            char next = at[strspn(at, BLANK)];
            if (next == ',') return false;
            other_separator |= next && !among(next, ";" CLOSING);
        }
    }
    if (other_separator) return true;
    bool alone = commas == 1 && !bracketed && !strpbrk(line, ".\"") && *line != ',';
    if (!alone || p->r->request.want != WANT_VECTOR) return false;
    p->guessed_comma_line = p->r->line;
    return true;
}

static bool add_cell(parser *p, char *word, char *end) {
    table *t = &p->table;
    if (t->in_row == 0 && p->depth == 0) {
        if (p->indent < 0) p->indent = p->marks;
        if (p->marks != p->indent) return reader_fail(p->r, "the rows start in different columns");
    } else if (t->in_row > 0) {
        if (p->marks > 1) return reader_fail(p->r, "cell %zu is empty", t->in_row + 1);
        p->by_mark |= p->marks == 1;
        p->by_space |= p->marks == 0;
        if (p->by_mark && p->by_space)
            return reader_fail(p->r, "some numbers are separated by spaces and some by commas or "
                                     "semicolons. Use one separator, and none inside a number");
    }
    p->marks = 0;
    char saved = *end;
    *end = '\0';
    bool ok = table_add(t, word);
    *end = saved;
    return ok;
}

static bool end_row(parser *p) {
    p->marks = 0;
    p->by_mark = p->by_space = false;
    return table_end_row(&p->table);
}

/* Each reader below returns where it stopped, or NULL after an error. */

static char *read_quoted(parser *p, char *quote) {
    char *close = strchr(quote + 1, '"');
    if (!close) {
        reader_fail(p->r, "a quote is not closed");
        return NULL;
    }
    char *word = quote + 1 + strspn(quote + 1, BLANK), *end = close;
    while (end > word && among(end[-1], BLANK)) end--;
    return word == end || add_cell(p, word, end) ? close + 1 : NULL;
}

static char *read_bracket(parser *p, char *at) {
    bool opens = among(*at, OPENING);
    p->depth += opens ? 1 : -1;
    if (p->depth < 0 || p->depth > 2) {
        reader_fail(p->r, opens ? "the array has more than two dimensions"
                                : "this bracket was never opened");
        return NULL;
    }
    if (!end_row(p)) return NULL;
    if (p->depth > 0) return at + 1;
    char *rest = at + 1 + strspn(at + 1, BLANK ",;)");
    return strncmp(rest, "dtype=", 6) == 0 ? rest + strlen(rest) : rest;
}

static char *read_item(parser *p, char *at) {
    if (among(*at, BLANK)) return at + 1;
    if (among(*at, OPENING CLOSING)) return read_bracket(p, at);
    if (*at == '"') return read_quoted(p, at);
    if (*at == ';' && p->depth) return end_row(p) ? at + 1 : NULL;
    if (*at == ';' || (*at == ',' && !p->decimal_comma)) {
        p->marks++;
        return at + 1;
    }
    char *end = at + strcspn(at, p->decimal_comma ? BLANK ";" CLOSING : BLANK ";," CLOSING);
    return add_cell(p, at, end) ? end : NULL;
}

/* Decides what kind of line this is, and returns where its cells start. */
static char *start_line(parser *p, char *line) {
    const table *t = &p->table;
    line += strspn(line, BLANK);
    bool only_a_size =
        t->rows == 1 && t->first_cols <= 2 && t->first_whole && p->r->request.want == WANT_SQUARE;
    bool before_numbers = p->depth == 0 && (t->count == 0 || only_a_size);
    if (before_numbers) line = after_assignment(line);
    p->skip_line =
        *line == '%' || strncmp(line, "dtype=", 6) == 0 || (before_numbers && is_title(p, line));
    if (p->skip_line) return line;
    if (p->has_row_labels) {
        line += strcspn(line, ",;");
        line += *line != '\0';
    }
    p->decimal_comma = has_decimal_commas(p, line);
    return line;
}

/* MATLAB may print a common factor, as "1.0e+03 *", and the matrix in few digits below it. */
static bool is_common_factor(const char *line) {
    char *end;
    strtod(line, &end);
    return end > line && end[strspn(end, BLANK)] == '*';
}

static bool read_piece(parser *p) {
    reader *r = p->r;
    if (r->starts_line && is_common_factor(r->piece))
        return reader_fail(r, "a common factor is not read. In MATLAB, use writematrix or "
                              "'format long g'");
    char *at = r->starts_line ? start_line(p, r->piece) : r->piece;
    while (!p->skip_line && *at)
        if (!(at = read_item(p, at))) return false;
    /* NumPy wraps a long row inside its brackets. In MATLAB's, a new line is a new row. */
    bool wraps = p->depth == 2 || (p->depth == 1 && r->request.want == WANT_VECTOR);
    return !r->ends_line || wraps || end_row(p);
}

bool text_read(reader *r) {
    parser p = {.r = r, .table = {.r = r}, .indent = -1};
    do {
        if (!read_piece(&p)) return false;
    } while (reader_next_piece(r));
    if (r->error->status) return false;
    if (p.depth) return reader_fail(r, "the file is cut short: a bracket is not closed");
    if (p.guessed_comma_line && (p.table.rows == 1 || p.header_has_comma)) {
        r->line = p.guessed_comma_line;
        return reader_fail(r, "the comma could be a decimal mark or a separator. Write a decimal "
                              "point, or one number a line");
    }
    if (p.guessed_comma_line)
        notice("%s:%ld: the comma is taken as a decimal mark.", r->path, p.guessed_comma_line);
    return table_finish(&p.table);
}
