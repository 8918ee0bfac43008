/* Tells a text file's rows from its other lines. docs/files.md states the grammar. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cells.h"
#include "formats.h"
#include "number.h"

enum { MOST_LABELLED_BYTES = 1 << 24 };

typedef struct {
    reader *r;
    cell_parser cells;
    int open_calls; /* such as array( */
    bool skip_line, has_row_names, header_has_comma;
    /* Lines such as "Result: 5" are rows only in a file with no others, so they wait here. Each is
     * kept as its number, a space and its values. */
    FILE *labelled;
    text_line unlabelled; /* the last text that is not among them */
} parser;

/* Takes out what Python prints around its numbers: np.float32(...), array(...) and dtype=... */
static void unwrap(parser *p, char *text) {
    if (!p->open_calls && !strchr(text, '(')) return;
    char *to = text;
    for (const char *at = text; *at;) {
        size_t name = strspn(at, "abcdefghijklmnopqrstuvwxyz." DIGITS);
        bool is_call =
            at[name] == '(' && (!strncmp(at, "np.", 3) || !strncmp(at, "array(", 6) ||
                                !strncmp(at, "matrix([", 8) || !strncmp(at, "tensor(", 7));
        if (is_call) p->open_calls++, at += name + 1;
        else if (p->open_calls && at[name] == '=') at += strcspn(at, ")");
        else if (p->open_calls && *at == ')') p->open_calls--, at++;
        else
            for (size_t left = name ? name : 1; left; left--) *to++ = *at++;
    }
    *to = '\0';
}

/* Steps over "A = " in front of a bracket. */
static char *after_assignment(char *line) {
    char *bracket = strpbrk(line, OPENING), *before = bracket;
    if (!bracket || isalpha((unsigned char)bracket[1 + strspn(bracket + 1, BLANK)])) return line;
    while (before > line && among(before[-1], BLANK)) before--;
    return before > line && among(before[-1], "=(:") ? bracket : line;
}

/* Steps over the [1] or [1,] with which R starts a line. */
static char *after_r_index(char *line) {
    if (*line != '[' || !isdigit((unsigned char)line[1])) return line;
    char *end = line + 1 + strspn(line + 1, DIGITS);
    end += *end == ',';
    if (strncmp(end, "] ", 2) != 0) return line;
    end += 1 + strspn(end + 1, BLANK);
    return *end && !among(*end, OPENING CLOSING ",;") ? end : line;
}

static bool has_word(const char *text) {
    for (; *text; text++)
        if ((isalpha((unsigned char)text[0]) && isalpha((unsigned char)text[1])) ||
            (unsigned char)*text >= 0xC3)
            return true;
    return false;
}

/* A cell that was meant as a value: a gap as spreadsheets and data tools write it, or a number with
 * a slip in it. 3x3 is neither. */
static bool is_failed_value(const char *cell) {
    size_t digits = strspn(cell, DIGITS);
    double unused;
    if (digits && among(cell[digits], "xX") && is_whole(cell + digits + 1, &unused)) return false;
    return *cell == '#' || !strcasecmp(cell, "n/a") || !strcmp(cell, "NA") ||
           !strcasecmp(cell, "null") || !strcmp(cell, "None") || !strcmp(cell, "...") ||
           (isdigit((unsigned char)cell[among(*cell, "+-.")]) && !has_word(cell));
}

typedef struct {
    text_line text;
    size_t words, failed;
    bool starts_with_word, counts_up;
    const char *values; /* the numbers that end the line, or NULL */
} line_survey;

static line_survey survey(const parser *p, const char *line) {
    static const char separators[] = BLANK ",;\":=" OPENING CLOSING;
    line_survey found = {.text = {.line = p->r->line,
                                  .excerpt = format_excerpt(line),
                                  .has_label = strpbrk(line, ":=") != NULL},
                         .counts_up = true};
    char *copy = text_format("%s", line), *rest;
    for (char *cell = strtok_r(copy, separators, &rest); cell;
         cell = strtok_r(NULL, separators, &rest), found.text.cells++) {
        const char *place = line + (cell - copy);
        if (is_number(cell)) {
            found.counts_up &= strtod(cell, NULL) == (double)found.text.numbers++;
            if (!found.values) found.values = place - (place > line && place[-1] == '"');
            if (strpbrk(place, ":=")) found.values = NULL; /* it is part of the label */
            continue;
        }
        found.values = NULL;
        if (is_failed_value(cell)) {
            found.failed++;
        } else {
            found.starts_with_word |= found.text.cells == 0;
            if (found.words++ == 0) found.text.first_word = format_excerpt(cell);
        }
    }
    free(copy);
    return found;
}

static bool is_timing(const char *line) {
    return strcasestr(line, "time") || strcasestr(line, "elapsed") || strstr(line, "ms)");
}

/* Text has words, and no more numbers than a title might. A header of numbers is text too if it
 * leaves its corner empty, as pandas' does, or is R's [,1] [,2]. */
static bool take_as_text(parser *p, const char *line) {
    table *t = &p->cells.table;
    if (among(*line, "+-." DIGITS) && !line[strspn(line, DIGITS "+-.,;eE" BLANK)]) return false;
    line_survey found = survey(p, line);
    size_t numbers = found.text.numbers;
    bool is_above = t->count == 0 || (t->rows == 1 && t->first_cols <= 2 && t->first_whole &&
                                      found.starts_with_word && p->r->request.want == WANT_SQUARE);
    bool corner_is_empty = among(line[strncmp(line, "\"\"", 2) == 0 ? 2 : 0], ",;");
    bool is_header = is_above && !p->has_row_names && !found.words && numbers &&
                     ((corner_is_empty && found.counts_up) || strncmp(line, "[,", 2) == 0);
    bool has_words =
        found.words && (found.starts_with_word || (!found.failed && numbers <= found.words));
    if (!is_header &&
        (!has_words || (p->has_row_names && numbers + 1 >= found.text.cells && numbers)))
        return false;
    if (!is_above) {
        if (!t->below.line) t->below = found.text;
        return true;
    }
    p->has_row_names = corner_is_empty;
    p->header_has_comma = !numbers && strchr(line, ',') && !corner_is_empty;
    if (is_header) found.text.numbers = 0;
    t->above = found.text;
    bool is_labelled = !is_header && found.values && p->r->ends_line && !is_timing(line);
    if (is_labelled && ftell(p->labelled) < MOST_LABELLED_BYTES)
        fprintf(p->labelled, "%ld %s\n", p->r->line, found.values);
    if (!is_labelled) p->unlabelled = found.text;
    return true;
}

/* MATLAB may print a common factor, as "1.0e+03 *", and the matrix in few digits below it. */
static bool is_common_factor(const char *line) {
    if (!strchr(line, '*')) return false;
    char *end;
    strtod(line, &end);
    return end > line && end[strspn(end, BLANK)] == '*';
}

static bool read_piece(parser *p) {
    reader *r = p->r;
    const table *t = &p->cells.table;
    char *at = r->piece;
    unwrap(p, at);
    if (r->starts_line) {
        at += strspn(at, BLANK);
        if (is_common_factor(at))
            return reader_fail(r, "a common factor is not read. In MATLAB, use writematrix or "
                                  "'format long g'");
        bool is_outside = p->cells.depth == 0;
        if (is_outside) at = after_r_index(t->rows < 2 ? after_assignment(at) : at);
        p->skip_line =
            *at == '%' || !strncmp(at, "```", 3) || (is_outside && *at && take_as_text(p, at));
        if (!p->skip_line && p->has_row_names) {
            size_t name = strcspn(at, ",;");
            at += name + (at[name] != '\0');
            if (name && !at[strspn(at, BLANK ",;\"")]) return reader_fail(r, "cell 2 is empty");
        }
    }
    if (p->skip_line) return true;
    size_t before = t->count;
    bool is_read = cells_read(&p->cells, at, r->starts_line, r->ends_line);
    if (!t->below.line || t->count == before) return is_read;
    r->line = t->below.line;
    r->error->status = 0;
    return reader_fail(r, "'%s' is not a number, and stands among the rows",
                       t->below.first_word.text);
}

static bool read_labelled(parser *p, char *lines) {
    table *t = &p->cells.table;
    char *rest;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        p->r->line = strtol(line, &line, 10);
        if (!cells_read(&p->cells, line + 1, true, true)) return false;
    }
    /* A list of any length would fit, and one such line is more likely a result than an input. */
    if (t->count == 1 && !p->r->shape.rows) t->rows = 0;
    if (t->rows == 0) return true;
    t->above = p->unlabelled;
    t->first_whole = false; /* so that "N = 3" is never dropped as a size */
    if (t->first_cols != t->cols || !table_fits(t, t->rows, t->cols))
        return reader_fail(p->r, "every line with numbers has words too, and together they are not "
                                 "of the expected shape. Put # before the lines that are no data");
    reader_notice(p->r, t->first_line, "the words before the number%s are taken as a label",
                  t->count == 1 ? "" : "s");
    return true;
}

static bool settle_comma(parser *p) {
    reader *r = p->r;
    bool wants_one = r->shape.rows == 1 && r->shape.cols == 1;
    r->line = p->cells.guessed_comma_line;
    if (r->line && !wants_one && (p->cells.table.rows == 1 || p->header_has_comma))
        return reader_fail(r, "the comma could be a decimal mark or a separator. Write a decimal "
                              "point, or one number a line");
    if (r->line) reader_notice(r, r->line, "the comma is taken as a decimal mark");
    return true;
}

bool text_read(reader *r) {
    char *labelled;
    size_t size;
    parser p = {.r = r,
                .cells = {.r = r, .table = {.r = r}, .indent = -1},
                .labelled = text_open(&labelled, &size)};
    while (read_piece(&p) && reader_next_piece(r)) continue;
    text_close(p.labelled);
    if (p.cells.depth) reader_fail(r, "the file is cut short: a bracket is not closed");
    if (!r->error->status && p.cells.table.count == 0 && size && size < MOST_LABELLED_BYTES)
        read_labelled(&p, labelled);
    free(labelled);
    if (r->error->status || !settle_comma(&p) || !table_finish(&p.cells.table)) return false;
    if (p.has_row_names) reader_notice(r, 0, "the first column is taken as the rows' names");
    return true;
}
