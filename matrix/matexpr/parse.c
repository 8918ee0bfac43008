/* From text to a graph.
 *
 *     sum     = product { ("+" | "-") product }
 *     product = signed { "*" signed | power }
 *     signed  = { "+" | "-" } power
 *     power   = atom [ "^" whole ]
 *     atom    = number | "A" | "B" | "I" | "(" sum ")"
 */
#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "expr.h"
#include "text.h"

typedef struct {
    const char *text, *at;
    int depth;
    mat_expr *expr;
    const char *fault_at; /* NULL while all is well */
    short_text fault;
} parser;

/* scale times a node, or a plain number if there is no node. A scale rides along until a sum can
 * apply it for free. */
typedef struct {
    double scale;
    int node, degree;
} value;

/* Besides ASCII, what comes along when a formula is copied from a book or from Python. */
static const struct {
    const char *spelling;
    char symbol;
} aliases[] = {{"**", '^'},     {"@", '*'},      {"[", '('},      {"]", ')'},
               {"\u2212", '-'}, {"\u2013", '-'}, {"\u00B7", '*'}, {"\u00D7", '*'},
               {"\u22C5", '*'}, {"\u0410", 'A'}, {"\u0412", 'B'}};

static const char *const superscripts[] = {"\u2070", "\u00B9", "\u00B2", "\u00B3", "\u2074",
                                           "\u2075", "\u2076", "\u2077", "\u2078", "\u2079"};

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* The next symbol and its length in bytes. After a fault the text seems to have ended. */
static char peek(parser *p, size_t *length) {
    *length = 1;
    if (p->fault_at) return '\0';
    while (isspace((unsigned char)*p->at) || starts_with(p->at, "\u00A0"))
        p->at += isspace((unsigned char)*p->at) ? 1 : 2;
    for (size_t i = 0; i < sizeof aliases / sizeof *aliases; i++) {
        if (!starts_with(p->at, aliases[i].spelling)) continue;
        *length = strlen(aliases[i].spelling);
        return aliases[i].symbol;
    }
    return (char)toupper((unsigned char)*p->at);
}

static char next(parser *p) {
    size_t length;
    return peek(p, &length);
}

static bool accept(parser *p, char symbol) {
    size_t length;
    if (peek(p, &length) != symbol) return false;
    p->at += length;
    return true;
}

static value fault(parser *p, const char *at, const char *message) {
    if (!p->fault_at) p->fault = format_short("%s", message), p->fault_at = at;
    return (value){1, MAT_NONE, 0};
}

static value checked(parser *p, const char *at, value v) {
    double size = fabs(v.scale);
    if (size > FLT_MAX || (size > 0 && size < FLT_MIN))
        return fault(p, at, "this scalar is beyond the range of float32");
    if (v.degree > MAT_MOST_DEGREE)
        return fault(p, at,
                     format_short("the powers add up past the limit of %d", MAT_MOST_DEGREE).text);
    return v;
}

static int add_node(parser *p, mat_node node) {
    int index = p->fault_at ? MAT_A : mat_intern(p->expr, node);
    if (index != MAT_NONE) return index;
    fault(p, p->at, format_short("the limit is %d matrix operations", MAT_MOST_STEPS).text);
    return MAT_A;
}

static value apply_scale(parser *p, value v) {
    return (value){1, add_node(p, (mat_node){false, v.node, MAT_NONE, v.scale, 0}), v.degree};
}

static value multiply(parser *p, const char *at, value x, value y) {
    value product = {x.scale * y.scale, x.node, x.degree + y.degree};
    if (x.node == MAT_NONE || (x.node == MAT_I && y.node != MAT_NONE)) product.node = y.node;
    else if (y.node != MAT_NONE && y.node != MAT_I)
        product.node = add_node(p, (mat_node){true, x.node, y.node, 0, 0});
    return checked(p, at, product);
}

static value parse_number(parser *p) {
    static const char digits[] = "0123456789";
    const char *start = p->at, *end = start + strspn(start, digits);
    if (*end == '.') end += 1 + strspn(end + 1, digits);
    if (end == start + 1 && *start == '.') return fault(p, start, "a number needs a digit");
    const char *exponent =
        *end == 'e' || *end == 'E' ? end + 1 + (end[1] == '-' || end[1] == '+') : end;
    if (exponent > end && isdigit((unsigned char)*exponent))
        end = exponent + strspn(exponent, digits);
    /* From a copy, or strtod would read 0xA as hexadecimal. */
    char *copy = text_format("%.*s", (int)(end - start), start);
    double number = strtod(copy, NULL);
    free(copy);
    p->at = end;
    return checked(p, start, (value){number, MAT_NONE, 0});
}

static value parse_sum(parser *p);

static value parse_brackets(parser *p) {
    const char *open = p->at;
    accept(p, '(');
    if (++p->depth > MAT_MOST_DEPTH)
        return fault(p, open,
                     format_short("brackets nest past the limit of %d", MAT_MOST_DEPTH).text);
    value inside = parse_sum(p);
    p->depth--;
    if (!accept(p, ')')) return fault(p, open, "this bracket is never closed");
    /* (0.001A)B is computed as written: the user may be keeping AB from overflowing. */
    return inside.node != MAT_NONE && fabs(inside.scale) != 1 ? apply_scale(p, inside) : inside;
}

static value parse_atom(parser *p) {
    char symbol = next(p);
    if (accept(p, 'A')) return (value){1, MAT_A, 1};
    if (accept(p, 'B')) return (value){1, MAT_B, 1};
    if (accept(p, 'I')) return (value){1, MAT_I, 0};
    if (symbol == '(') return parse_brackets(p);
    if (isdigit((unsigned char)symbol) || symbol == '.') return parse_number(p);
    if (isalpha((unsigned char)symbol)) return fault(p, p->at, "the matrices are A, B and I");
    if (symbol == '/') return fault(p, p->at, "there is no division; write 0.5A for A/2");
    return fault(p, p->at, "expected A, B, a number or a bracket");
}

/* The digit at the parser, raised or not, or -1. */
static int take_digit(parser *p, bool raised) {
    if (!raised) return isdigit((unsigned char)*p->at) ? *p->at++ - '0' : -1;
    for (int digit = 0; digit < 10; digit++) {
        if (!starts_with(p->at, superscripts[digit])) continue;
        p->at += strlen(superscripts[digit]);
        return digit;
    }
    return -1;
}

/* By squaring: A^8 takes three products. */
static value raise_to(parser *p, const char *at, value base, int power) {
    if (power == 0) return (value){1, base.node == MAT_NONE ? MAT_NONE : MAT_I, 0};
    if (power == 1) return base;
    if (power % 2) return multiply(p, at, raise_to(p, at, base, power - 1), base);
    value half = raise_to(p, at, base, power / 2);
    return multiply(p, at, half, half);
}

static value parse_power(parser *p) {
    value base = parse_atom(p);
    bool raised = !accept(p, '^');
    next(p);
    const char *start = p->at;
    int power = 0;
    for (int digit; power <= MAT_MOST_DEGREE && (digit = take_digit(p, raised)) >= 0;)
        power = 10 * power + digit;
    if (raised && p->at == start) return base;
    if (p->at == start || *p->at == '.' || power > MAT_MOST_DEGREE)
        return fault(p, start,
                     format_short("a power must be a whole number from 0 to the limit of %d",
                                  MAT_MOST_DEGREE)
                         .text);
    if (next(p) == '^') return fault(p, p->at, "a power of a power needs brackets");
    return raise_to(p, start, base, power);
}

static value parse_signed(parser *p) {
    double sign = 1;
    for (;;) {
        if (accept(p, '-')) sign = -sign;
        else if (!accept(p, '+')) break;
    }
    value v = parse_power(p);
    v.scale *= sign;
    return v;
}

static value parse_product(parser *p) {
    value product = parse_signed(p);
    for (char symbol; (symbol = next(p)) && !strchr("+-)", symbol);) {
        const char *at = p->at;
        if (isdigit((unsigned char)symbol))
            return fault(p, at, "a number cannot follow directly; write A^2, 2A or A*2");
        product = multiply(p, at, product, accept(p, '*') ? parse_signed(p) : parse_power(p));
    }
    return product;
}

static value parse_sum(parser *p) {
    value sum = parse_product(p);
    while (next(p) == '+' || next(p) == '-') {
        const char *at = p->at;
        value part = parse_product(p); /* it takes the sign as its own */
        if (sum.node == MAT_NONE && part.node == MAT_NONE)
            sum = checked(p, at, (value){sum.scale + part.scale, MAT_NONE, 0});
        else if (sum.node == MAT_NONE || part.node == MAT_NONE)
            return fault(p, at,
                         "a number cannot be added to a matrix; write 2I for twice the identity");
        else
            sum = (value){
                1, add_node(p, (mat_node){false, sum.node, part.node, sum.scale, part.scale}),
                sum.degree > part.degree ? sum.degree : part.degree};
    }
    return sum;
}

static bool show_fault(const parser *p, lab_error *error) {
    char shown[MAT_MOST_LENGTH + 1];
    int column = 0;
    for (size_t i = 0; (shown[i] = p->text[i]); i++) {
        if ((unsigned char)shown[i] < ' ') shown[i] = ' ';
        if (p->text + i < p->fault_at && (shown[i] & 0xC0) != 0x80) column++;
    }
    return fail(error, EXIT_BAD_INPUT, "in the expression, %s.\n  %s\n  %*s^", p->fault.text, shown,
                column, "");
}

bool mat_parse(const char *text, mat_expr *expr, lab_error *error) {
    if (strlen(text) > MAT_MOST_LENGTH)
        return fail(error, EXIT_BAD_INPUT, "the expression is %zu bytes long, and the limit is %d.",
                    strlen(text), MAT_MOST_LENGTH);
    *expr = (mat_expr){.count = MAT_INPUTS};
    parser p = {.text = text, .at = text, .expr = expr};
    if (!(accept(&p, 'D') && accept(&p, '='))) p.at = text;
    value result = parse_sum(&p);
    if (next(&p) == ')') fault(&p, p.at, "this bracket was never opened");
    if (result.node == MAT_NONE) fault(&p, text, "there is no matrix, only a number");
    /* Even plain A takes one step, so that a kernel writes the result. */
    if (result.scale != 1 || result.node < MAT_INPUTS) result = apply_scale(&p, result);
    expr->root = result.node;
    expr->degree = result.degree;
    return !p.fault_at || show_fault(&p, error);
}
