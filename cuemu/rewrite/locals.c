/* For the checker, a plain local array gets a canary behind it, which shows an overrun even
 * through a pointer. `int a[4] = {1};` becomes
 *
 *     typedef int T[4]; Guarded<T> storage = {{1}, {}}; T &a = storage.array;
 *
 * A declaration of any other shape is left alone. */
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
    }
    return end;
}

static bool opens_a_statement(const rewriter *r, size_t brace) {
    return is_any(r, is(r, brace - 1, ")") ? partner(r, brace - 1) - 1 : brace - 1,
                  "if for while switch else do ; { } :");
}

/* Where the innermost function or lambda declares the name at `use` as its own, or NONE. */
static size_t declaration_of(const rewriter *r, size_t use) {
    for (size_t i = use - 1; i < r->count && (!is(r, i, "{") || opens_a_statement(r, i)); i--) {
        if (is_one_of(r, i, "})") && (i = partner(r, i)) == NONE) break;
        if (!is_same_word(&r->tokens[i], &r->tokens[use])) continue;
        if (is_local_declaration(r, i)) return i;
        if (is(r, i - 1, "&") || (is_name(r, i - 1) && !is_any(r, i - 1, "return else"))) break;
    }
    return NONE;
}

/* gcc makes a null pointer of `return &x;` and `return array;`, which would hide the cause. */
void probe_return(rewriter *r, size_t keyword) {
    bool has_ampersand = is(r, keyword + 1, "&");
    size_t use = keyword + 1 + has_ampersand;
    if (!is_name(r, use) || r->in_constexpr || r->tokens[use].is_system ||
        !is_one_of(r, use + 1, has_ampersand ? ";[" : ";+"))
        return;
    size_t name = declaration_of(r, use);
    bool is_array = is(r, name + 1, "[") && !is(r, name - 1, "*");
    if (name == NONE || (!is_array && !(has_ampersand && is(r, use + 1, ";")))) return;
    keep_until(r, keyword + 1);
    fprintf(r->out, " ::cuemu::note_returned(\"%.*s\", %d, %ld),", (int)r->tokens[name].length,
            r->tokens[name].text, is_array, r->tokens[name].line);
}
