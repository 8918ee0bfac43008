/* For the checker, a local variable with no initial value is made known to it:
 *
 *     float a, b;           becomes   float a, b; unset(a, "a"); unset(b, "b");
 *     float a, b = f(&a);   becomes   float a, *unused = (unset(a, "a"), nullptr), b = f(&a);
 *
 * The second form keeps the order of events. The first lets a jump still pass the declaration. */
#include "rewriter.h"

#define NOT_A_LOCAL                                                                                \
    "return else do delete goto throw case new sizeof static extern constexpr typedef using "      \
    "namespace friend template operator thread_local __shared__ " SPACE_MARKERS
#define QUALIFIERS "const volatile __restrict__ __restrict"

/* The first token of the statement or the for loop's first part that holds token `i`, or NONE. */
static size_t statement_start(const rewriter *r, size_t i) {
    for (; i < r->count && !is_one_of(r, i, ";{}(["); i--)
        if (is_one_of(r, i, ")]") && (i = partner(r, i)) == NONE) return NONE;
    if (is(r, i, "(")) return is(r, i - 1, "for") ? i + 1 : NONE;
    return is_one_of(r, i, ";{}") && is_in_a_block(r, i) ? i + 1 : NONE;
}

/* The first declarator, after a type such as `const ns::Pair<T>`, or NONE. */
static size_t after_type(const rewriter *r, size_t i) {
    size_t first = i;
    for (; is_name(r, i) || is(r, i, "::"); i++) {
        if (is_any(r, i, NOT_A_LOCAL)) return NONE;
        if (is_one_of(r, i + 1, ",;=[({")) break;
        if (is(r, i + 1, "<") && (i = angle_partner(r, i + 1)) == NONE) return NONE;
    }
    return i == first || is_any(r, i - 1, ":: struct class union enum") ? NONE : i;
}

static size_t name_of_declarator(const rewriter *r, size_t i) {
    while (is(r, i, "*") || is_any(r, i, QUALIFIERS)) i++;
    return is_name(r, i) ? i : NONE;
}

static bool has_no_value(const rewriter *r, size_t name) {
    size_t end = is(r, name + 1, "[") ? after_extents(r, name) : name + 1;
    return is_name(r, name) && is_one_of(r, end, ",;");
}

void put_unset(const rewriter *r, size_t name) {
    int length = (int)r->tokens[name].length;
    const char *text = r->tokens[name].text;
    fprintf(r->out, " ::cuemu::unset(%.*s, \"%.*s\")", length, text, length, text);
}

bool is_local_declaration(const rewriter *r, size_t name) {
    size_t declarators = after_type(r, statement_start(r, name));
    if (name_of_declarator(r, declarators) == NONE) return false;
    for (size_t i = declarators; i < name; i++) /* behind a <, a comma may be a template's */
        if (is(r, i, "<") && angle_partner(r, i) > name && angle_partner(r, i) != NONE)
            return false;
    size_t i = declarators;
    while (i != 0 && i < name && name_of_declarator(r, i) != name)
        i = find_outside_brackets(r, i, ",;") + 1;
    return i != 0 && i <= name;
}

/* `float sum = sum + x;` reads the new sum, and not one outside. */
static void watch_own_value(rewriter *r, size_t name) {
    size_t end = find_outside_brackets(r, name, ",;");
    if (end == NONE || mentions(r, name, end, "< {") || !is_local_declaration(r, name)) return;
    for (size_t i = name + 2; i < end; i++) {
        if (!is_same_word(&r->tokens[i], &r->tokens[name]) || is_any(r, i - 1, ". -> ::")) continue;
        keep_until(r, name + 2);
        fputc('(', r->out);
        put_unset(r, name);
        fputc(',', r->out);
        add_probe(r, (probe){end, ")", false});
        return;
    }
}

size_t watch_unset_local(rewriter *r, size_t name) {
    if (r->in_constexpr) return name;
    if (is(r, name + 1, "=") && is_any(r, name - 1, "int unsigned long float double"))
        watch_own_value(r, name);
    if (!has_no_value(r, name) || !is_local_declaration(r, name)) return name;
    size_t first = statement_start(r, name), declarators = after_type(r, first);
    size_t end = find_outside_brackets(r, name, ",;"), last = find_outside_brackets(r, name, ";");
    if (last == NONE) return name;

    bool has_values = is(r, first - 1, "(");
    for (size_t i = declarators; i < last; i = find_outside_brackets(r, i, ",;") + 1)
        has_values |= !has_no_value(r, name_of_declarator(r, i));
    if (!has_values && end != last) return name;
    if (has_values) {
        keep_until(r, end);
        fprintf(r->out, ", *cuemu_unset%zu __attribute__((unused)) = (", name);
        put_unset(r, name);
        fputs(", nullptr)", r->out);
        return end - 1;
    }
    keep_until(r, last + 1);
    for (size_t i = declarators; i < last; i = find_outside_brackets(r, i, ",;") + 1) {
        put_unset(r, name_of_declarator(r, i));
        fputc(';', r->out);
    }
    return last;
}
