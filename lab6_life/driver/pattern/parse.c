#include "formats.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "drawing.h"
#include "host.h"
#include "words.h"

enum { FARTHEST = 1000000000 };

/* Where the next cell goes. An RLE count may be cut by the end of a line. */
typedef struct {
    cell_runs *runs;
    int64_t x, y, count;
    bool has_count, ended;
} pen;

typedef struct {
    life_pattern *pattern;
    lab_error *error;
    long line;
    pen cells, ground;
    int64_t block_left; /* where a row of Life 1.05 begins */
    bool in_body, has_hash_comment;
    life_drawing drawing;
    long words_below;   /* the first line of words under a drawing */
    bool has_column[2]; /* whether a drawing has a live cell in an even, and in an odd column */
} parser;

bool pattern_blame(const life_pattern *pattern, long line, lab_error *error) {
    char *cause = text_format("%s", error->message);
    fail(error, error->status, "%s%s: %s", pattern->path,
         line ? format_short(":%ld", line).text : "", cause);
    free(cause);
    return false;
}

PRINTF_LIKE(2) static bool refuse(parser *p, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(p->error->message, sizeof p->error->message, format, arguments);
    va_end(arguments);
    p->error->status = EXIT_BAD_INPUT;
    return pattern_blame(p->pattern, p->line, p->error);
}

static bool refuse_character(parser *p, char c, const char *format_name) {
    return isprint((unsigned char)c)
               ? refuse(p, "'%c' has no meaning in %s.", c, format_name)
               : refuse(p, "the byte 0x%02X has no meaning in %s.", (unsigned char)c, format_name);
}

static bool draw(parser *p, pen *at, int64_t length, int state) {
    cell_runs *r = at->runs;
    int64_t x = at->x, y = at->y;
    at->x += length;
    if (at->x > FARTHEST) return refuse(p, "the row is too long to hold.");
    if (state == 0) return true;
    if (r->count == 0) r->left = r->right = x, r->top = r->bottom = y;
    if (x < r->left) r->left = x;
    if (y < r->top) r->top = y;
    if (at->x > r->right) r->right = at->x;
    if (y >= r->bottom) r->bottom = y + 1;
    if (r->right - r->left > MOST_SIDE || r->bottom - r->top > MOST_SIDE)
        return refuse(p, "the pattern is too large to hold: a side has at most %d cells.",
                      MOST_SIDE);
    if (state > r->highest_state) r->highest_state = state, r->highest_line = p->line;
    if (r->count == r->capacity) {
        r->capacity += r->capacity / 2 + 256;
        if (r->capacity > 1 << 20 &&
            !host_has_room((double)(r->capacity * sizeof *r->runs), p->pattern->path, p->error))
            return false;
        r->runs = host_resize(r->runs, r->capacity, sizeof *r->runs);
    }
    r->runs[r->count++] = (cell_run){x, y, (int)length, state};
    return true;
}

static char *trim(char *line) {
    char *end = line + strlen(line);
    while (end > line && strchr(BLANK, end[-1])) *--end = '\0';
    return line + strspn(line, BLANK);
}

static void set_rule(parser *p, const char *text) {
    free(p->pattern->rule);
    text += strspn(text, BLANK);
    p->pattern->rule = *text ? text_format("%s", text) : NULL;
    p->pattern->rule_line = p->line;
}

/* Moves *text to the last letter of the state. */
static int rle_state(const char **text) {
    char c = **text, next = (*text)[1];
    if (c == 'b' || c == '.') return 0;
    if (c >= 'A' && c <= 'X') return c - 'A' + 1;
    if (c < 'p' || c > 'y' || next < 'A' || next > 'X') return isalpha((unsigned char)c) ? 1 : -1;
    ++*text;
    return 24 * (c - 'p' + 1) + next - 'A' + 1;
}

static bool rle_item(parser *p, pen *at, const char **text) {
    int64_t count = at->has_count ? at->count : 1;
    if (count == 0) return refuse(p, "a run has the count 0.");
    if (**text == '!' && at->has_count) return refuse(p, "a count has no cell after it.");
    at->has_count = false;
    at->count = 0;
    if (**text == '!') return at->ended = true;
    if (**text == '$') {
        at->x = 0;
        return (at->y += count) <= FARTHEST || refuse(p, "there are too many rows to hold.");
    }
    int state = rle_state(text);
    if (state < 0) return refuse_character(p, **text, "RLE");
    if (state >= MOST_STATES) return refuse(p, "the state %d is past the last one, 255.", state);
    return draw(p, at, count, state);
}

static bool rle_body(parser *p, pen *at, const char *line) {
    for (const char *c = line; *c && !at->ended; c++) {
        if (isdigit((unsigned char)*c)) {
            if (at->has_count && c > line && strchr(BLANK, c[-1]))
                return refuse(p, "two counts follow each other.");
            at->has_count = true;
            if ((at->count = 10 * at->count + *c - '0') > FARTHEST)
                return refuse(p, "a run count is too large to hold.");
        } else if (!strchr(BLANK, *c) && !rle_item(p, at, &c)) {
            return false;
        }
    }
    return true;
}

/* Real files have wrong sizes here, so they are only a hint. */
static bool rle_header(parser *p, const char *text) {
    for (const char *value; *(text += strspn(text, BLANK ","));) {
        if ((value = after_key(text, "rule"))) {
            set_rule(p, value);
            break;
        }
        bool is_width = after_key(text, "x") != NULL;
        if (!(value = after_key(text, is_width ? "x" : "y")))
            return refuse(p,
                          "the header should be like 'x = 3, y = 3, rule = B3/S23', but has '%s'.",
                          format_excerpt(text).text);
        char *end;
        *(is_width ? &p->pattern->width : &p->pattern->height) = strtoll(value, &end, 10);
        text = end;
    }
    return true;
}

static bool variant_comment(parser *p, const char *text) {
    life_pattern *pattern = p->pattern;
    char *end;
    long variant = strtol(text, &end, 10);
    if (end == text || variant < 0 || variant > LIFE_VARIANTS || pattern->params)
        return refuse(p, "expected one line like '" VARIANT_COMMENT "21 old=12'.");
    pattern->variant = (int)variant;
    pattern->params = text_format("%s", end);
    pattern->variant_line = p->line;
    return true;
}

static bool rle_line(parser *p, const char *line) {
    if (starts_with(line, VARIANT_COMMENT))
        return variant_comment(p, line + strlen(VARIANT_COMMENT));
    if (starts_with(line, GROUND_COMMENT)) {
        p->pattern->has_ground = true;
        return rle_body(p, &p->ground, line + strlen(GROUND_COMMENT));
    }
    if (strncmp(line, "#r", 2) == 0 && strchr(BLANK, line[2])) set_rule(p, line + 2);
    if (!*line || *line == '#') return true;
    bool is_header = !p->in_body && after_key(line, "x");
    p->in_body = true;
    return is_header ? rle_header(p, line) : rle_body(p, &p->cells, line);
}

/* Blanks are only gaps between the cells, unless they are among the `empty` signs. */
static bool draw_row(parser *p, const char *line, const char *empty, const char *live,
                     const char *format_name) {
    p->cells.x = p->block_left;
    while (*line) {
        size_t empties = strspn(line, empty), lives = strspn(line + empties, live);
        if (empties + lives == 0 && !strchr(BLANK, *line))
            return refuse_character(p, *line, format_name);
        if (empties + lives == 0 && *empty == ' ')
            return refuse(p, "a tab could be any number of empty cells. Draw them with dots.");
        p->cells.x += (int64_t)empties;
        for (size_t i = 0; i < lives && i < 2; i++)
            p->has_column[(p->cells.x + (int64_t)i) & 1] = true;
        if (!draw(p, &p->cells, (int64_t)lives, lives > 0)) return false;
        line += empties + lives ? empties + lives : 1;
    }
    p->cells.y++;
    return true;
}

static bool read_drawing_line(parser *p, char *line) {
    const life_drawing *drawing = &p->drawing;
    drawing_line kind = classify_line(drawing, line);
    char *trimmed = trim(line);
    if (!drawing->spaces_are_cells || kind != LINE_ROW) line = trimmed;
    if (starts_with(line, RULE_COMMENT)) set_rule(p, line + strlen(RULE_COMMENT));
    if (kind == LINE_COMMENT && *line == '#' && *drawing->live == '#') {
        p->has_hash_comment = true;
        if (p->in_body && !p->words_below) p->words_below = p->line;
    }
    if (kind == LINE_COMMENT) return true;
    if (p->has_hash_comment && !p->in_body && strcmp(line, "#") == 0)
        return refuse(p, "a lone # could be a cell or an empty comment. Write #. or leave it out.");
    if (kind == LINE_WORDS) {
        notice("%s:%ld: skipped '%s'.", p->pattern->path, p->line, format_excerpt(line).text);
        if (!p->in_body) p->cells.y = 0;
        else if (!p->words_below) p->words_below = p->line;
        return true;
    }
    if (kind != LINE_BLANK && p->words_below) {
        p->line = p->words_below;
        return refuse(p, "there are words among the rows. A file holds one drawing.");
    }
    p->in_body |= kind != LINE_BLANK;
    short_text name = format_short("a drawing whose live cells are %c", *drawing->live);
    if (!draw_row(p, line, drawing->spaces_are_cells ? " " : EMPTY_SIGNS, drawing->live, name.text))
        return false;
    if (p->cells.x > p->pattern->width) p->pattern->width = p->cells.x;
    if (*line) p->pattern->height = p->cells.y;
    return true;
}

static bool read_place(parser *p, const char *text) {
    int64_t *coordinates[] = {&p->cells.x, &p->cells.y};
    for (int i = 0; i < 2; i++) {
        char *end;
        long long value = strtoll(text, &end, 10);
        if (end == text || (i == 0 ? !*end || !strchr(BLANK, *end) : *end != '\0'))
            return refuse(p, "expected two whole numbers, x and y.");
        if (value <= -FARTHEST || value >= FARTHEST)
            return refuse(p, "a coordinate is too large to hold.");
        *coordinates[i] = value;
        text = end;
    }
    return true;
}

static bool life_line(parser *p, const char *line, text_format_kind kind) {
    if (strncmp(line, "#R", 2) == 0) set_rule(p, line + 2);
    if (strcmp(line, "#N") == 0) set_rule(p, "B3/S23");
    if (kind == TEXT_LIFE_106)
        return !*line || *line == '#' || (read_place(p, line) && draw(p, &p->cells, 1, 1));
    if (strncmp(line, "#P", 2) != 0)
        return *line == '#' ||
               draw_row(p, line, ".", PLAINTEXT_SIGNS, "Life 1.05, which has only . and *");
    if (!read_place(p, line[2] ? line + 2 : "0 0")) return false;
    p->block_left = p->cells.x;
    return true;
}

/* Published files do lack the final !, so it is the other signs that tell a cut. */
static bool end_rle(parser *p) {
    const pen *at = &p->cells;
    int64_t rows = at->y + (at->x > 0), promised = p->pattern->height;
    if (at->ended) return true;
    if (!p->in_body) return refuse(p, "there is no pattern in the file.");
    if (at->has_count) return refuse(p, "the file is cut short: a count has no cell after it.");
    if (rows < promised && promised <= MOST_SIDE)
        return refuse(p,
                      "the file is cut short: it ends before its '!', with %" PRId64
                      " of the %" PRId64 " rows in its header.",
                      rows, promised);
    if (rows == 0 || (at->x == 0 && rows != promised))
        return refuse(p,
                      "the file is cut short: it ends before its '!', where a row should begin.");
    notice("%s has no '!' at its end, so it may have been cut short.", p->pattern->path);
    return true;
}

static bool end_drawing(parser *p) {
    const cell_runs *live = &p->pattern->cells;
    p->line = 0;
    if (p->drawing.spaces_are_cells && live->right - live->left > 1 &&
        p->has_column[0] != p->has_column[1])
        return refuse(p, "every other column is spaces, which could be empty cells or only gaps. "
                         "Draw the empty cells with dots.");
    return true;
}

bool parse_text(char *text, text_format_kind kind, life_pattern *pattern, lab_error *error) {
    parser p = {pattern, error, .cells.runs = &pattern->cells, .ground.runs = &pattern->ground};
    if (kind == TEXT_FOREIGN)
        return refuse(
            &p, "Macrocell, MCell and RLE3 files are not supported. Save it as RLE in Golly.");
    if (kind == TEXT_DRAWING) p.drawing = survey_drawing(text);
    for (char *line; !p.cells.ended && text && *text && (line = strsep(&text, "\n"));) {
        p.line++;
        bool ok = kind == TEXT_RLE       ? rle_line(&p, trim(line))
                  : kind == TEXT_DRAWING ? read_drawing_line(&p, line)
                                         : life_line(&p, trim(line), kind);
        if (!ok) return false;
    }
    return kind == TEXT_RLE ? end_rle(&p) : kind != TEXT_DRAWING || end_drawing(&p);
}
