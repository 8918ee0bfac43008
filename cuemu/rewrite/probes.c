/* Text that waits for a later token: the bracket that ends a launch, and the calls that the checked
 * build wraps around expressions in device code. */
#include <string.h>

#include "rewriter.h"

void add_probe(rewriter *r, probe coming) {
    if (r->probe_count < MOST_PROBES) r->probes[r->probe_count++] = coming;
    else refuse(r, "this expression is nested too deeply");
}

void wrap(rewriter *r, size_t before, const char *opening, size_t after, const char *closing) {
    if (r->probe_count + 2 > MOST_PROBES) return;
    add_probe(r, (probe){after, closing, false});
    add_probe(r, (probe){before, opening, true});
}

void put_probes(rewriter *r, size_t i) {
    while (r->probe_count && r->probes[r->probe_count - 1].token == i) {
        probe next = r->probes[--r->probe_count];
        keep_until(r, i + next.goes_after);
        fputs(next.text, r->out);
    }
}

static bool declares_a_name(const rewriter *r, size_t first, size_t end) {
    size_t sign = find_outside_brackets(r, first, "=;{)");
    if (sign >= end) return false;
    return !is(r, sign, "=") || !(is(r, sign + 1, "=") || is_one_of(r, sign - 1, "<>!"));
}

static void probe_condition(rewriter *r, size_t keyword) {
    size_t before = keyword + 1, after = partner(r, before);
    if (is(r, keyword, "for") && (before = find_outside_brackets(r, before + 1, ";")) != NONE)
        after = find_outside_brackets(r, before + 1, ";");
    if (before == NONE || after == NONE || after == before + 1 ||
        declares_a_name(r, before + 1, after))
        return;
    if (after == before + 2 && is_any(r, before + 1, "true 0 1")) return;
    wrap(r, before, "::cuemu::branch(bool((", after, ")))");
}

/* Whether something like `*p`, `a[i].b` or `c` begins a statement and ends at token `i`. */
static bool ends_a_target(const rewriter *r, size_t i) {
    /* After a comma, a bare name is most likely being declared. */
    bool is_subscripted = is(r, i, "]");
    for (;; i -= 2) {
        while (is_one_of(r, i, "])") && partner(r, i) != NONE) i = partner(r, i) - 1;
        if (!is_name(r, i) || is_any(r, i, "else if for while") || !is_any(r, i - 1, ". -> ::"))
            break;
    }
    if (is_name(r, i) && !is_any(r, i, "else if for while")) i--;
    while (is(r, i, "*") || (is(r, i, "&") && is(r, i - 1, ")"))) i--; /* the & of *(T *)&a[i] */
    return is_one_of(r, i, ";{}):") || (is(r, i, ",") && is_subscripted) ||
           is_any(r, i, "else if for while");
}

static size_t end_of_value(const rewriter *r, size_t i) {
    for (int questions = 0; i < r->count && !is_one_of(r, i, ",;)]}"); i++) {
        size_t angle = is(r, i, "<") ? angle_partner(r, i) : NONE;
        questions += is(r, i, "?") - is(r, i, ":");
        if (questions < 0) break;
        if (angle != NONE &&
            (is_any(r, angle + 1, "( { :: ; , + - * /") && !mentions(r, i, angle, "= ?")))
            i = angle;
        else if (is_one_of(r, i, "([{") && (i = partner(r, i)) == NONE) break;
    }
    return i < r->count ? i : NONE;
}

/* A struct can come only from a name, and a null constant must stay one. */
static bool may_be_a_struct(const rewriter *r, size_t first, size_t end) {
    bool has_name = false;
    for (size_t i = first; i < end; i++)
        has_name |= is_name(r, i) && !is_any(r, i, "__null nullptr");
    return has_name && end > first + 1;
}

/* gcc puts no hook before `a[i] = f()` when f returns a struct. Through a reference, it does. */
void probe_assignment(rewriter *r, size_t sign) {
    if (is_one_of(r, sign + 1, "={[") || !(is_name(r, sign - 1) || is_one_of(r, sign - 1, "])")))
        return;
    size_t end = end_of_value(r, sign + 1);
    if (end != NONE && may_be_a_struct(r, sign + 1, end) && !is(r, sign - 1, "operator") &&
        ends_a_target(r, sign - 1))
        wrap(r, sign, "(::cuemu::Through{},", end, ")");
}

/* An atomic that is a whole statement hands out no ticket, and so orders nothing. */
static void probe_atomic(rewriter *r, size_t name) {
    size_t close = partner(r, name + 1);
    bool begins_a_statement =
        is_one_of(r, name - 1, ";{}") || is(r, name - 1, "else") ||
        (is(r, name - 1, ")") && is_any(r, partner(r, name - 1) - 1, "if for while"));
    if (begins_a_statement && close != NONE && is(r, close + 1, ";"))
        add_probe(r, (probe){close, ", ::cuemu::atomic_is_unheeded()", true});
}

size_t probe_word(rewriter *r, size_t i) {
    const token *word = &r->tokens[i];
    bool is_call = is(r, i + 1, "(") && !is_any(r, i - 1, ". ->");
    if (is_call && is_any(r, i, "if while for")) probe_condition(r, i);
    else if (is_call && word->length > 6 && memcmp(word->text, "atomic", 6) == 0)
        probe_atomic(r, i);
    else if (is(r, i, "return")) probe_return(r, i);
    else if (is_one_of(r, i + 1, "(<") && !is_any(r, i, "switch sizeof decltype constexpr"))
        probe_arguments(r, i);
    size_t last = guard_local_arrays(r, i);
    return last == i && r->next <= i ? watch_unset_local(r, i) : last;
}
