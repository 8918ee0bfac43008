#include "notation.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "../field.h"
#include "text.h"

#define DIGITS "0123456789"

static void counts_add(life_counts *counts, int n) {
    counts->bits[n / 64] |= UINT64_C(1) << (n & 63);
}

static int highest_count(const life_counts *counts) {
    int n = MOST_COUNT;
    while (n >= 0 && !counts_have(counts, n)) n--;
    return n;
}

/* -1 if there is none. A huge number comes back as a large one, for the caller to refuse. */
static int take_number(const char **text) {
    if (!isdigit((unsigned char)**text)) return -1;
    int value = 0;
    for (; isdigit((unsigned char)**text); ++*text)
        if (value < 100000000) value = 10 * value + **text - '0';
    return value;
}

static bool take(const char **text, const char *word) {
    bool found = strncmp(*text, word, strlen(word)) == 0;
    if (found) *text += strlen(word);
    return found;
}

const char *counts_parse(const char *text, life_counts *counts) {
    *counts = (life_counts){{0}};
    for (int low; (low = take_number(&text)) >= 0;) {
        int high = take(&text, "..") || take(&text, "-") ? take_number(&text) : low;
        if (high < low || high > MOST_COUNT) return NULL;
        for (int n = low; n <= high; n++) counts_add(counts, n);
        if (text[0] != ',' || !isdigit((unsigned char)text[1])) break;
        text++;
    }
    return text;
}

char *counts_text(const life_counts *counts, const char *joint) {
    char *text;
    size_t size;
    FILE *out = text_open(&text, &size);
    for (int low = 0; low <= MOST_COUNT; low++) {
        if (!counts_have(counts, low)) continue;
        int high = low;
        while (high < MOST_COUNT && counts_have(counts, high + 1)) high++;
        fprintf(out, "%s%d", ftell(out) ? "," : "", low);
        if (high > low) fprintf(out, "%s%d", joint, high);
        low = high;
    }
    text_close(out);
    return text;
}

/* Each of these parsers returns what is wrong with the rule, or NULL. */

static const char unknown[] =
    "it is in no notation that this lab knows, and named rule tables are not supported. Write it "
    "like B3/S23, 23/3, /2/3, R2,C0,M0,S5..9,B7..8,NM or 3D4..6/5";

static const char *take_digits(const char **text, life_counts *counts) {
    const char *start = *text;
    for (; isdigit((unsigned char)**text); ++*text) {
        if (counts_have(counts, **text - '0')) return "a digit is repeated";
        counts_add(counts, **text - '0');
    }
    bool has_letters = *text > start && **text && strchr("-cekainyqjrtwz", **text);
    return has_letters ? "non-totalistic rules are not supported" : NULL;
}

static const char *take_lettered_parts(const char **text, life_rule *rule) {
    char first = *(*text)++, other = first == 'b' ? 's' : 'b';
    const char *objection = take_digits(text, first == 'b' ? &rule->born : &rule->survives);
    if (objection) return objection;
    if (**text == '/' && ((*text)[1] == other || !(*text)[1])) ++*text;
    if (**text != other) return NULL;
    ++*text;
    objection = take_digits(text, other == 'b' ? &rule->born : &rule->survives);
    if (!objection && take(text, "/")) {
        take(text, "c");
        rule->states = take_number(text);
    }
    return objection;
}

static const char *take_bare_parts(const char **text, life_rule *rule) {
    const char *objection = take_digits(text, &rule->survives);
    if (!strchr(*text, '/')) return unknown;
    if (objection) return objection;
    if (!take(text, "/")) return unknown;
    objection = take_digits(text, &rule->born);
    if (!objection && take(text, "/")) rule->states = take_number(text);
    return objection;
}

static const char *parse_life_like(const char *text, life_rule *rule) {
    const char *objection = *text == 'b' || *text == 's' ? take_lettered_parts(&text, rule)
                                                         : take_bare_parts(&text, rule);
    if (objection) return objection;
    if (strcmp(text, "h") == 0) return "hexagonal neighbourhoods are not supported";
    if (*text == 'l' && strlen(text) <= 2) return "triangular neighbourhoods are not supported";
    rule->shape.diamond = take(&text, "v");
    return *text ? unknown : NULL;
}

/* A live cell that counts itself sees one more than its neighbours. */
static void leave_self_out(life_rule *rule) {
    life_counts born = {{0}}, survives = {{0}};
    for (int n = 0; n < MOST_COUNT; n++) {
        if (counts_have(&rule->survives, n + 1)) counts_add(&survives, n);
        if (counts_have(&rule->born, n) && n != count_neighbours(rule) + 1) counts_add(&born, n);
    }
    rule->born = born;
    rule->survives = survives;
}

static const char *parse_larger(const char *text, life_rule *rule) {
    static const char form[] = "write it like R2,C0,M0,S5..9,B7..8,NM or R5,C2,S33-57,B34-45";
    rule->shape.radius = take_number(&text);
    if (rule->shape.radius < 1 || rule->shape.radius > MOST_RADIUS)
        return "the radius must be from 1 to 32";
    int states = take(&text, ",c") ? take_number(&text) : -1;
    int self = take(&text, ",m") ? take_number(&text) : 0;
    if (states < 0 || self < 0 || self > 1) return form;
    rule->states = states < 2 ? 2 : states;
    if (!take(&text, ",s") || !(text = counts_parse(text, &rule->survives))) return form;
    if (!take(&text, ",b") || !(text = counts_parse(text, &rule->born))) return form;
    if (take(&text, ",n")) {
        rule->shape.diamond = strcmp(text, "n") == 0;
        if (strcmp(text, "h") == 0) return "hexagonal neighbourhoods are not supported";
        if (!rule->shape.diamond && strcmp(text, "m") != 0)
            return "only the neighbourhoods NM and NN are supported";
    } else if (*text) {
        return form;
    }
    if (self) leave_self_out(rule);
    return NULL;
}

static const char *parse_solid(const char *text, life_rule *rule) {
    static const char form[] = "write it like 3D4..6/5, with a final F for 6 neighbours";
    rule->shape.solid = true;
    if (!(text = counts_parse(text, &rule->survives)) || !take(&text, "/")) return form;
    if (!(text = counts_parse(text, &rule->born))) return form;
    rule->shape.diamond = take(&text, "f");
    if (!rule->shape.diamond) take(&text, "m");
    if (strcmp(text, "h") == 0) return "hexahedral neighbourhoods are not supported";
    return *text ? form : NULL;
}

static const char *parse_notation(const char *text, life_rule *rule) {
    if (strcmp(text, "life") == 0) return parse_life_like("b3/s23", rule);
    if (take(&text, "3d")) return parse_solid(text, rule);
    if (text[0] == 'r' && isdigit((unsigned char)text[1])) return parse_larger(text + 1, rule);
    if (text[0] == 'w' && isdigit((unsigned char)text[1]))
        return "one-dimensional rules are not supported";
    return take(&text, "map") ? "MAP rules are not supported" : parse_life_like(text, rule);
}

static bool refuse(lab_error *error, const char *rule, const char *objection) {
    return fail(error, EXIT_BAD_INPUT, "cannot use the rule '%s': %s.", format_excerpt(rule).text,
                objection);
}

/* Lower case and without spaces, unless one parts two digits. The caller frees it. */
static char *tidy(const char *text, size_t length) {
    char *copy = text_format("%.*s", (int)length, text), *end = copy;
    for (const char *c = copy; *c; c++)
        if (*c != ' ' ||
            (end > copy && isdigit((unsigned char)end[-1]) && isdigit((unsigned char)c[1])))
            *end++ = (char)tolower((unsigned char)*c);
    *end = '\0';
    return copy;
}

bool rule_parse(const char *text, life_rule *rule, lab_error *error) {
    rule->shape.radius = 1;
    rule->states = 2;
    rule->shape.diamond = rule->shape.solid = false;
    rule->born = rule->survives = (life_counts){{0}};
    char *plain = tidy(text, strcspn(text, ":"));
    const char *objection = parse_notation(plain, rule);
    free(plain);
    if (objection) return refuse(error, text, objection);
    if (rule->states < 2 || rule->states > MOST_STATES)
        return refuse(error, text, "the number of states must be from 2 to 256");
    int neighbours = count_neighbours(rule);
    if (highest_count(&rule->born) > neighbours || highest_count(&rule->survives) > neighbours)
        return refuse(error, text, format_short("a cell has only %d neighbours", neighbours).text);
    return true;
}

static const char *parse_grid(const char *text, life_grid *grid) {
    if (*text == 'k') return "Klein bottles are not supported";
    if (*text == 'c') return "cross-surfaces are not supported";
    if (*text == 's') return "spheres are not supported";
    grid->torus = take(&text, "t");
    if (!grid->torus && !take(&text, "p")) return "the grid must be like :T100,80 or :P100,80";
    grid->width = take_number(&text);
    grid->height = take(&text, ",") ? take_number(&text) : grid->width;
    if (*text && strchr("+-*", *text)) return "shifted and twisted surfaces are not supported";
    if (*text || grid->width < 0 || grid->height < 0)
        return "the grid must be like :T100,80 or :P100,80";
    if (grid->width == 0 || grid->height == 0) return "infinite sides (0) are not supported";
    return grid->width > MOST_SIDE || grid->height > MOST_SIDE ? "a side has at most 500000 cells"
                                                               : NULL;
}

bool grid_parse(const char *rule, life_grid *grid, lab_error *error) {
    const char *colon = strchr(rule, ':');
    *grid = (life_grid){0};
    if (!colon) return true;
    char *plain = tidy(colon + 1, strlen(colon + 1));
    const char *objection = parse_grid(plain, grid);
    free(plain);
    return !objection || refuse(error, rule, objection);
}

static short_text digits_of(const life_counts *counts) {
    short_text digits = {{0}};
    for (int n = 0, length = 0; n <= 8; n++)
        if (counts_have(counts, n)) digits.text[length++] = DIGITS[n];
    return digits;
}

static int lowest_count(const life_counts *counts) {
    int n = 0;
    while (n < MOST_COUNT && !counts_have(counts, n)) n++;
    return n;
}

char *rule_text(const life_rule *rule) {
    const life_counts *b = &rule->born, *s = &rule->survives;
    if (rule->shape.radius == 1 && !rule->shape.solid) {
        const char *shape = rule->shape.diamond ? "V" : "";
        if (rule->states == 2)
            return text_format("B%s/S%s%s", digits_of(b).text, digits_of(s).text, shape);
        return text_format("%s/%s/%d%s", digits_of(s).text, digits_of(b).text, rule->states, shape);
    }
    const char *joint = rule->shape.solid ? ".." : "-";
    char *born = counts_text(b, joint), *survives = counts_text(s, joint), *text;
    if (rule->shape.solid)
        text = text_format("3D%s/%s%s", survives, born, rule->shape.diamond ? "F" : "");
    else if (*born && *survives && !strchr(born, ',') && !strchr(survives, ','))
        text = text_format("R%d,C%d,M0,S%d..%d,B%d..%d,N%c", rule->shape.radius,
                           rule->states > 2 ? rule->states : 0, lowest_count(s), highest_count(s),
                           lowest_count(b), highest_count(b), rule->shape.diamond ? 'N' : 'M');
    else
        text = text_format("R%d,C%d,S%s,B%s%s", rule->shape.radius, rule->states, survives, born,
                           rule->shape.diamond ? ",NN" : "");
    free(born);
    free(survives);
    return text;
}
