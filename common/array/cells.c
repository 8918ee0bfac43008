#include "cells.h"

#include <ctype.h>
#include <string.h>

/* Commas are decimal when something else separates this line's cells. */
static bool has_decimal_commas(cell_parser *p, const char *line) {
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
    if (!alone || (p->r->request.want != WANT_VECTOR && p->r->shape.cols != 1)) return false;
    p->guessed_comma_line = p->r->line;
    return true;
}

static bool add_cell(cell_parser *p, char *word, char *end) {
    table *t = &p->table;
    if (t->in_row == 0 && p->depth == 0) {
        if (p->indent < 0) p->indent = p->marks;
        if (p->marks != p->indent) return reader_fail(p->r, "the rows start in different columns");
    } else if (t->in_row > 0) {
        /* Extra tabs may only align the columns, but in a list of unknown length nothing shows
         * that. */
        if (t->in_row == 1) p->row_tabs = p->tabs;
        bool is_open_list = p->r->request.want == WANT_VECTOR && !p->r->shape.rows;
        if (p->marks > 1 || (is_open_list && p->tabs && p->row_tabs && p->tabs != p->row_tabs))
            return reader_fail(p->r, "cell %zu is empty",
                               p->marks > 1 || p->tabs > p->row_tabs ? t->in_row + 1 : 2);
        p->by_mark |= p->marks == 1;
        p->by_space |= p->marks == 0;
        if (p->by_mark && p->by_space)
            return reader_fail(p->r, "some numbers are separated by spaces and some by commas or "
                                     "semicolons. Use one separator, and none inside a number");
    }
    p->marks = p->tabs = 0;
    char saved = *end;
    *end = '\0';
    bool ok = table_add(t, word);
    *end = saved;
    return ok;
}

static bool end_row(cell_parser *p) {
    p->marks = 0;
    p->by_mark = p->by_space = false;
    return table_end_row(&p->table);
}

/* Each reader below returns where it stopped, or NULL after an error. */

static char *read_quoted(cell_parser *p, char *quote) {
    char *close = strchr(quote + 1, '"');
    if (!close) {
        reader_fail(p->r, "a quote is not closed");
        return NULL;
    }
    char *word = quote + 1 + strspn(quote + 1, BLANK), *end = close;
    while (end > word && among(end[-1], BLANK)) end--;
    /* A blank line would be skipped, so this is how a single column shows a gap. */
    if (word == end && p->table.in_row == 0 && p->marks == 0 && !close[1]) {
        reader_fail(p->r, "the cell is empty");
        return NULL;
    }
    return word == end || add_cell(p, word, end) ? close + 1 : NULL;
}

static char *read_bracket(cell_parser *p, char *at) {
    bool opens = among(*at, OPENING);
    p->depth += opens ? 1 : -1;
    if (p->depth < 0 || p->depth > 2) {
        reader_fail(p->r, opens ? "the array has more than two dimensions"
                                : "this bracket was never opened");
        return NULL;
    }
    if (!end_row(p)) return NULL;
    return p->depth > 0 ? at + 1 : at + 1 + strspn(at + 1, BLANK ",;");
}

static char *read_item(cell_parser *p, char *at) {
    p->tabs += *at == '\t';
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

bool cells_read(cell_parser *p, char *text, bool starts_line, bool ends_line) {
    if (starts_line) p->decimal_comma = has_decimal_commas(p, text);
    while (*text)
        if (!(text = read_item(p, text))) return false;
    /* NumPy wraps a long row inside its brackets. In MATLAB's, a new line is a new row. */
    bool wraps = p->depth == 2 || (p->depth == 1 && p->r->request.want == WANT_VECTOR);
    return !ends_line || wraps || end_row(p);
}
