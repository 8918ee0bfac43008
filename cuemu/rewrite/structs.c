/* gcc puts no hook before a struct that goes straight from memory into a call, as in `f(a[i])` and
 * `a[i] + b[i]`. So the checked build says so itself: at the call for a function, and in the
 * definition for an operator, whose calls look like any arithmetic. */
#include "arena.h"
#include "rewriter.h"

#define NO_STRUCT "* & void bool char short int long float double signed unsigned"

enum { MOST_ARGUMENTS = 32 };

/* Item k of a list in brackets lies between marks k and k + 1. */
typedef struct {
    size_t marks[MOST_ARGUMENTS + 1];
    int count;
} item_list;

/* Among arguments, `a < b, c > d` may be two or one, and then the list is empty. */
static item_list items_in(const rewriter *r, size_t open, bool are_parameters) {
    item_list list = {{open}, 0};
    size_t close = partner(r, open);
    for (size_t i = open + 1; close != NONE && i <= close && list.count < MOST_ARGUMENTS; i++) {
        size_t end = is(r, i, "<")            ? angle_partner(r, i)
                     : is_one_of(r, i, "([{") ? partner(r, i)
                                              : NONE;
        if (end < close && is(r, i, "<") && !are_parameters && mentions(r, i, end, ","))
            return (item_list){{open}, 0};
        if (end < close) i = end;
        else if (i == close || is(r, i, ",")) list.marks[++list.count] = i;
    }
    return list;
}

/* The bracket before the parameters, if a function or a lambda is defined with the name at `i`. */
static size_t parameters_of(const rewriter *r, size_t i) {
    bool is_lambda = is(r, i + 1, "=") && is(r, i + 2, "[") && partner(r, i + 2) != NONE;
    size_t open = is_lambda ? partner(r, i + 2) + 1 : i + 1;
    if (!is(r, open, "(") || partner(r, open) == NONE) return NONE;
    return is_lambda || is_any(r, partner(r, open) + 1, "{ const noexcept") ? open : NONE;
}

/* A bit for each place where some function of this name may take a struct, and none a reference. */
static unsigned places_by_value(const rewriter *r, size_t name) {
    unsigned values = 0, references = 0;
    for (size_t i = 0, open; i < r->count; i++) {
        if (!is_same_word(&r->tokens[i], &r->tokens[name]) || (open = parameters_of(r, i)) == NONE)
            continue;
        item_list list = items_in(r, open, true);
        for (int k = 0; k < list.count; k++) {
            size_t first = list.marks[k] + 1, end = list.marks[k + 1];
            unsigned places = mentions(r, first, end, ".") ? ~0U << k : 1U << k; /* a pack */
            if (mentions(r, first, end, "&")) references |= places;
            else if (!mentions(r, first, end, NO_STRUCT " [") || mentions(r, first, end, "<"))
                values |= r->tokens[i].is_system ? 0 : places;
        }
    }
    return values & ~references;
}

/* A comma before it would change the meaning of a null constant, a function's name or a pack. */
static bool may_be_in_memory(const rewriter *r, size_t first, size_t end) {
    if (is(r, first, "*")) return !is(r, end - 1, ".");
    if (is(r, end - 1, "]")) return true;
    if (!is_name(r, end - 1) || is(r, first, "&") || is_any(r, end - 1, "__null nullptr"))
        return false;
    for (size_t i = 0; !is_any(r, end - 2, ". ->") && i < r->count; i++)
        if (is_same_word(&r->tokens[i], &r->tokens[end - 1]) && is(r, i + 1, "(") &&
            (is_name(r, i - 1) || is_one_of(r, i - 1, "*>")))
            return false;
    return true;
}

void probe_arguments(rewriter *r, size_t name) {
    size_t open = is(r, name + 1, "<") ? angle_partner(r, name + 1) + 1 : name + 1;
    if (open <= name || !is(r, open, "(") || r->tokens[name].is_system ||
        partner(r, open) == NONE || is(r, partner(r, open) + 1, "{") ||
        (is_name(r, name - 1) && !is_any(r, name - 1, "return else")))
        return;
    item_list list = items_in(r, open, false);
    unsigned places = list.count ? places_by_value(r, name) : 0;
    for (int k = list.count; k-- > 0;)
        if (places >> k & 1 && may_be_in_memory(r, list.marks[k] + 1, list.marks[k + 1]))
            wrap(r, list.marks[k], "(::cuemu::Copied{},", list.marks[k + 1], ")");
}

/* The bracket after `operator+`, `operator*=` or the like, or NONE. */
static size_t after_arithmetic_sign(const rewriter *r, size_t word) {
    if (!is(r, word, "operator") || !is_one_of(r, word + 1, "+-*/%")) return NONE;
    size_t open = word + 2 + is(r, word + 2, "=");
    return is(r, open, "(") && partner(r, open) != NONE ? open : NONE;
}

static size_t body_after(const rewriter *r, size_t open) {
    size_t brace = partner(r, open) + 1;
    brace += is(r, brace, "const");
    return is(r, brace, "{") ? brace : NONE;
}

/* Its parameters change, so it must not be declared anywhere else. */
static bool is_declared_apart(const rewriter *r, size_t word) {
    for (size_t i = 0, open; i < r->count; i++)
        if (!r->tokens[i].is_system && (open = after_arithmetic_sign(r, i)) != NONE &&
            is_same_word(&r->tokens[i + 1], &r->tokens[word + 1]) && body_after(r, open) == NONE)
            return true;
    return false;
}

/* `operator+(T a, T b) {` becomes `operator+(const T &x, const T &y) { auto a = passed(x); ...`. */
void probe_operands(rewriter *r, size_t open) {
    size_t word = open - (is(r, open - 1, "=") ? 3 : 2), start = word;
    if (after_arithmetic_sign(r, word) != open || r->tokens[word].is_system || r->in_constexpr ||
        is_declared_apart(r, word))
        return;
    while (start > 0 && !is_one_of(r, start - 1, ";{}")) start--;
    item_list list = items_in(r, open, true);
    const char *copies = "";
    for (int k = 0; k < list.count; k++) {
        size_t first = list.marks[k] + 1, name = list.marks[k + 1] - 1;
        bool is_instance = is(r, name - 1, ">");
        if (name <= first || !is_name(r, name) ||
            mentions(r, first, name + 1, "volatile auto ( [") || is(r, name - 1, "::") ||
            (name == first + 1 && is_any(r, first, "const struct")) ||
            (!is_instance &&
             (mentions(r, first, name + 1, NO_STRUCT) || mentions(r, start, word, "template"))))
            continue;
        keep_until(r, first);
        fputs(is_instance ? " " : " ::cuemu::Operand<", r->out);
        keep_until(r, name);
        drop(r, name);
        fprintf(r->out, "%s cuemu_operand%d",
                !is_instance            ? ">"
                : is(r, first, "const") ? "&"
                                        : "const &",
                k);
        copies = textf("%s [[maybe_unused]] auto %.*s = ::cuemu::passed(cuemu_operand%d, "
                       "__builtin_frame_address(0));",
                       copies, (int)r->tokens[name].length, r->tokens[name].text, k);
    }
    if (*copies) add_probe(r, (probe){body_after(r, open), copies, true});
}
