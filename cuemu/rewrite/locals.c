/* For the checker, a plain local array gets a canary behind it, which shows an overrun even
 * through a pointer. `int a[4] = {1};` becomes
 *
 *     typedef int T[4]; Guarded<T> storage = {{1}, {}}; T &a = storage.array;
 *
 * A declaration of any other shape is left alone. */
#include <string.h>

#include "rewriter.h"

#define NOT_A_PLAIN_TYPE                                                                           \
    "return else do delete goto throw case new sizeof static extern const constexpr typedef "      \
    "using auto register struct class union enum __shared__ " SPACE_MARKERS

/* The token after `name[..][..]`, or NONE. */
size_t after_extents(const rewriter *r, size_t name) {
    size_t i = name + 1;
    if (!is_name(r, name) || !is(r, i, "[")) return NONE;
    for (; is(r, i, "["); i = partner(r, i) + 1)
        if (is(r, i + 1, "]") || partner(r, i) == NONE) return NONE;
    return i;
}

/* The comma or semicolon after an array's declarator, or NONE. */
static size_t declarator_end(const rewriter *r, size_t name) {
    size_t i = after_extents(r, name);
    if (is(r, i, "=") && is(r, i + 1, "{") && partner(r, i + 1) != NONE) i = partner(r, i + 1) + 1;
    return is_one_of(r, i, ",;") ? i : NONE;
}

/* A struct's members look the same, but its brace follows a name. */
bool is_in_a_block(const rewriter *r, size_t i) {
    for (; i < r->count && !is(r, i, "{"); i--)
        if (is(r, i, "}") && (i = partner(r, i)) == NONE) return false;
    return is_one_of(r, i - 1, "){};]:") || is_any(r, i - 1, "else do const mutable");
}

/* Whether the rest of the scope has `return name;`, `return name + ...` or `return &name...`. */
static bool is_returned(const rewriter *r, size_t name) {
    const token *word = &r->tokens[name];
    for (size_t i = name, depth = 1; i + 2 < r->count && depth > 0; i++) {
        depth += is(r, i, "{"), depth -= is(r, i, "}");
        const token *value = &r->tokens[i + 1 + is(r, i + 1, "&")];
        if (is(r, i, "return") && value->length == word->length &&
            memcmp(value->text, word->text, word->length) == 0 &&
            (is(r, i + 1, "&") || is_one_of(r, i + 2, ";+")))
            return true;
    }
    return false;
}

size_t guard_local_arrays(rewriter *r, size_t first) {
    size_t name = first, end;
    while (is_name(r, name) && !is_any(r, name, NOT_A_PLAIN_TYPE) && is_name(r, name + 1)) name++;
    if (name == first || !is_one_of(r, first - 1, ";{}") || r->in_constexpr) return first;
    for (size_t next = name; !is(r, end = declarator_end(r, next), ";"); next = end + 1)
        if (end == NONE) return first;
    if (!is_in_a_block(r, first - 1) || rules_out_a_reference(r, first)) return first;

    keep_until(r, first);
    for (size_t next = name; r->next <= end; next = r->next) {
        const token *word = &r->tokens[next];
        size_t rest = after_extents(r, next), stop = declarator_end(r, next);
        drop_until(r, next + 1);
        fputs("typedef", r->out);
        repeat(r, first, name);
        fprintf(r->out, " cuemu_type%zu", next);
        keep_until(r, rest);
        fprintf(r->out, "; ::cuemu::Guarded<cuemu_type%zu> cuemu_local%zu", next, next);
        if (rest < stop) {
            drop(r, rest);
            fputs("= {", r->out);
            keep_until(r, stop);
            fputs(", {}}", r->out);
        }
        drop(r, stop);
        fprintf(r->out, "; cuemu_local%zu.canary.arm(\"%.*s\", sizeof(cuemu_type%zu));", next,
                (int)word->length, word->text, next);
        fprintf(r->out, " [[maybe_unused]] auto &%.*s = cuemu_local%zu.array;", (int)word->length,
                word->text, next);
        if (rest == stop) put_unset(r, next), fputc(';', r->out);
        if (is_returned(r, next))
            fprintf(r->out, " ::cuemu::note_returned(\"%.*s\");", (int)word->length, word->text);
    }
    return end;
}
