/* A kernel's body becomes a lambda that the runtime calls for each thread:
 *
 *     void k(int n) { run(..., [=, held = Held<int>(n)]() mutable { [&](Own<int> n) { BODY }(held);
 * }); }
 *
 * The inner lambda makes the parameters plain locals again, which the checker need not watch. */
#include "rewriter.h"

#define TYPE_WORDS "void bool char short int long float double signed unsigned"
#define QUALIFIERS "const volatile struct class enum union typename __restrict__ __restrict"

/* The name of the parameter from `first` to `end`, or NONE if it has none or is a pack. */
static size_t parameter_name(const rewriter *r, size_t first, size_t end) {
    size_t name = find_outside_brackets(r, first, "=,)");
    name = (name < end && is(r, name, "=") ? name : end) - 1;
    while (name > first && is(r, name, "]") && partner(r, name) != NONE)
        name = partner(r, name) - 1;
    if (name <= first || name >= end || !is_name(r, name) ||
        is_any(r, name, TYPE_WORDS " " QUALIFIERS))
        return NONE;
    size_t before = name - 1;
    while (before >= first && is_any(r, before, QUALIFIERS)) before--;
    return before < first || is_any(r, before, ":: . ]") ? NONE : name;
}

/* The comma or the bracket after the parameter that begins at `first`, or NONE past the last. */
static size_t parameter_end(const rewriter *r, size_t first) {
    size_t close = partner(r, r->parameters);
    if (!is(r, r->parameters, "(") || close == NONE) return NONE;
    for (size_t i = first; i <= close; i++) {
        size_t inner_end = is(r, i, "<")            ? angle_partner(r, i)
                           : is_one_of(r, i, "([{") ? partner(r, i)
                                                    : NONE;
        if (inner_end < close) i = inner_end;
        if (i == close || is(r, i, ",")) return i;
    }
    return NONE;
}

/* Prints `format` for each named parameter, with the name in place of each @. */
static void for_each_parameter(const rewriter *r, const char *format, const char *separator) {
    size_t printed = 0;
    for (size_t first = r->parameters + 1, end; (end = parameter_end(r, first)) != NONE;
         first = end + 1) {
        size_t name = parameter_name(r, first, end);
        if (name == NONE) continue;
        if (printed++) fputs(separator, r->out);
        for (const char *c = format; *c; c++) {
            if (*c == '@') put(r, name);
            else fputc(*c, r->out);
        }
    }
}

static void put_bounds(rewriter *r) {
    fputs("::cuemu::launch_bounds", r->out);
    if (r->bounds == NONE) fputs("()", r->out);
    else repeat(r, r->bounds, partner(r, r->bounds) + 1);
}

/* See include/cuemu/kernel_calls.h. */
static void put_answer(rewriter *r) {
    fputs(" if (::cuemu::is_asked()) return ::cuemu::tell<void(", r->out);
    for (size_t first = r->parameters + 1, end; (end = parameter_end(r, first)) != NONE;
         first = end + 1) {
        size_t name = parameter_name(r, first, end), sign = find_outside_brackets(r, first, "=,)");
        if (name == NONE) repeat(r, first, sign < end && is(r, sign, "=") ? sign : end);
        else fprintf(r->out, "decltype(%.*s)", (int)r->tokens[name].length, r->tokens[name].text);
        if (is(r, end, ",")) fputc(',', r->out);
    }
    fputs(")>(", r->out);
    put_bounds(r);
    fputs(");", r->out);
}

void open_kernel(rewriter *r, size_t brace) {
    keep_until(r, brace + 1);
    put_answer(r);
    if (r->checked) for_each_parameter(r, " ::cuemu::name_argument(\"@\", @);", "");
    fputs(" ::cuemu::run(__func__, ", r->out);
    put_bounds(r);
    fputs(", [=", r->out);
    for_each_parameter(r, ", cuemu_held_@ = ::cuemu::Held<decltype(@)>(@)", "");
    fputs("]() mutable { [&](", r->out);
    for_each_parameter(r, "[[maybe_unused]] ::cuemu::Own<decltype(@)> @", ", ");
    fputs(") -> void { ::cuemu::at_run_time();", r->out);
    r->kernel_depth = r->code_depth;
    r->bounds = NONE;
}

void close_kernel(rewriter *r, size_t brace) {
    cut(r, brace, brace + 1);
    fputs(r->checked ? "::cuemu::reached_end(); }(" : "}(", r->out);
    for_each_parameter(r, "cuemu_held_@", ", ");
    fputs("); }); }", r->out);
    r->kernel_depth = 0;
}
